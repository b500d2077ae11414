// Brings a card into view, for a link that names a question.

const SETTLE_MS = 2000;

export function update(_, exercise) {
  const card = document.querySelector(`.st-key-${CSS.escape(exercise)}`);
  // Formulas and figures above it are still arriving, and each one moves it.
  const follow = new ResizeObserver(() => card.scrollIntoView({ block: "start" }));
  follow.observe(card.closest('[data-testid="stMainBlockContainer"]'));
  setTimeout(() => follow.disconnect(), SETTLE_MS);
  card.querySelector("input").focus({ preventScroll: true });
}

export function unmount() {}
