// Loads Plotly, once, from the app's own server.

let loading;

export function loadPlotly(address) {
  loading ??= (async () => {
    const url = new URL(address, document.baseURI);
    // Streamlit sends no cache validators, so a returning student would otherwise download it again.
    const cache = await globalThis.caches?.open("shrinkage-lab").catch(() => null);
    let response = await cache?.match(url);
    if (!response) {
      response = await fetch(url);
      if (!response.ok) throw new Error(`Plotly could not be loaded (${response.status})`);
      cache?.put(url, response.clone()).catch(() => {});
    }
    const source = await new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).blob();
    const src = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    await new Promise((onload, onerror) =>
      document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })),
    );
    return window.Plotly;
  })().catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}
