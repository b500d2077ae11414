// Reads what core/figures describes at one position of the sliders.

function unpack({ float32, shape }) {
  const numbers = new Float32Array(Uint8Array.from(atob(float32), (c) => c.charCodeAt(0)).buffer);
  const split = (flat, [count, ...rest]) => {
    const size = flat.length / count;
    if (!rest.length) return flat;
    return Array.from({ length: count }, (_, i) => split(flat.subarray(i * size, (i + 1) * size), rest));
  };
  return split(numbers, shape);
}

// A fresh copy of `value` with each PerStop at its slider's stop, and colours swapped by `recolour`.
export function resolve(value, stops, recolour = (colour) => colour) {
  const walk = (item) => {
    if (typeof item === "string") return recolour(item);
    if (item === null || typeof item !== "object" || ArrayBuffer.isView(item)) return item;
    if (Array.isArray(item)) return item.map(walk);
    if (item.float32) return (item.unpacked ??= unpack(item));
    if (item.each) return walk((item.each.float32 ? walk(item.each) : item.each)[stops[item.slider]]);
    return Object.fromEntries(Object.entries(item).map(([key, inner]) => [key, walk(inner)]));
  };
  return walk(value);
}

// Whether `value` changes with that slider, or with any if none is named.
export function follows(value, slider) {
  if (value === null || typeof value !== "object" || value.float32) return false;
  return value.each ? value.slider === (slider ?? value.slider) : Object.values(value).some((inner) => follows(inner, slider));
}
