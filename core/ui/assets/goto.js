// Brings a card into view, for a link that names a question.

const SETTLE_MS = 2000;

export function update(_, exercise) {
  // Formulas and figures above it are still arriving, and each one moves it.
  const follow = new ResizeObserver(() => {
    const card = document.querySelector(`.st-key-${CSS.escape(exercise)}`);
    if (!card || (card.contains(document.activeElement) && card !== document.activeElement)) return;
    card.tabIndex = -1;
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: "start" });
  });
  follow.observe(document.querySelector('[data-testid="stMainBlockContainer"]'));
  setTimeout(() => follow.disconnect(), SETTLE_MS);
}

export function unmount() {}
