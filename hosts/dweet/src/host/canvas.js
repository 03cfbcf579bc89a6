// The browser's canvas classes, around the native functions of `objects.rs`. It adds to those, for `shell.js`.
(natives) => {
  const { make, help } = natives;
  const { assign, defineProperty, entries } = Object;
  const attribute = (owner, name, get, set) => defineProperty(owner, name, { get, set, enumerable: true, configurable: true });
  const publish = (name, value) => defineProperty(globalThis, name, { value, writable: true, configurable: true });

  /** A global class, whose objects `construct` makes. Returns its prototype. */
  function declare(name, members, construct) {
    const made = function (...given) {
      if (!construct || !new.target) throw TypeError(`${name} cannot be called so`);
      return construct(...given);
    };
    publish(name, defineProperty(made, "name", { value: name }));
    return assign(defineProperty(made.prototype, Symbol.toStringTag, { value: name }), members);
  }

  /** Takes any use, so that what a dweet draws after it still shows. */
  const inert = new Proxy(function () {}, {
    get: (_, name) => (name === Symbol.toPrimitive ? () => 0 : name === "then" ? undefined : inert),
    set: () => true,
    apply: () => inert,
    construct: () => inert,
  });
  const lacking = (what) => (help.unsupported(what), inert);
  function lack(owner, prefix, names) {
    for (const name of names.split(" ")) attribute(owner, name, () => lacking(prefix + name), () => lacking(prefix + name));
  }

  function whole(value) {
    if (!(Math.abs(+value) < 2 ** 31)) throw TypeError("the number is out of range");
    return value | 0;
  }

  function imageData(width, height, data) {
    if (!width || !height) throw new DOMException("image data needs a width and a height", "IndexSizeError");
    data ??= new Uint8ClampedArray(width * height * 4);
    return Object.create(images, { data: { value: data }, width: { value: width }, height: { value: height } });
  }
  const images = declare("ImageData", {}, (first, second, third) =>
    first instanceof Uint8ClampedArray ? imageData(second >>> 0, third ?? first.length / 4 / second, first) : imageData(first >>> 0, second >>> 0),
  );

  const paths = declare("Path2D", { addPath: help.addPath, ...natives.path }, (from = "") => make.path(paths, from));
  const gradients = declare("CanvasGradient", { addColorStop: help.addColorStop });
  const patterns = declare("CanvasPattern", { setTransform: help.setTransform });

  const contexts = declare("CanvasRenderingContext2D", {});
  for (const [name, [get, set]] of entries(natives.state)) attribute(contexts, name, get, set);
  const unchanging = { imageSmoothingQuality: "low", direction: "ltr", fontKerning: "auto", fontStretch: "normal",
    fontVariantCaps: "normal", textRendering: "auto", wordSpacing: "0px", lang: "inherit" };
  for (const [name, usual] of entries(unchanging)) attribute(contexts, name, () => usual, (value) => value === usual || lacking(`x.${name}`));
  assign(contexts, natives.context, natives.path, {
    createConicGradient: (...given) => make.conic(gradients, ...given),
    createLinearGradient: (...given) => make.linear(gradients, ...given),
    createRadialGradient: (...given) => make.radial(gradients, ...given),
    createPattern: (image, repeat) => make.pattern(patterns, image, repeat === null ? "" : repeat),
    createImageData: (width, height) =>
      width instanceof ImageData ? imageData(width.width, width.height) : imageData(Math.abs(whole(width)), Math.abs(whole(height))),
    getImageData(...given) {
      const [x, y, across, down] = [0, 1, 2, 3].map((index) => whole(given[index]));
      const [width, height] = [across, down].map(Math.abs);
      const levels = help.getImageData.call(this, Math.min(x, x + across), Math.min(y, y + down), width, height);
      return imageData(width, height, new Uint8ClampedArray(levels));
    },
    putImageData(image, x, y, ...dirty) {
      if (!(image instanceof ImageData)) throw TypeError("putImageData: the first argument is not an ImageData");
      const numbers = [x, y, ...(dirty.length ? dirty : [0, 0, image.width, image.height])].map(whole);
      help.putImageData.call(this, image.data.buffer, image.width, ...numbers);
    },
    measureText(...given) {
      const names = ["width", ...["Left", "Right", "Ascent", "Descent"].map((side) => `actualBoundingBox${side}`), "fontBoundingBoxAscent", "fontBoundingBoxDescent"];
      return Object.fromEntries(help.measureText.apply(this, given).map((value, index) => [names[index], value]));
    },
    getTransform() {
      const [a, b, c, d, e, f] = help.getTransform.call(this);
      return { a, b, c, d, e, f, m11: a, m12: b, m21: c, m22: d, m41: e, m42: f, is2D: true };
    },
    drawFocusIfNeeded() {},
    getContextAttributes: () => ({ alpha: true }),
    isContextLost: () => false,
  });

  const contextOf = new WeakMap();
  const elements = declare("HTMLCanvasElement", {
    getContext(kind) {
      if (`${kind}` !== "2d") return help.unsupported(`a ${kind} context`) ?? null;
      if (!contextOf.has(this)) contextOf.set(this, defineProperty(make.context.call(this, contexts), "canvas", { value: this, enumerable: true }));
      return contextOf.get(this);
    },
    cloneNode() {
      return make.canvas(elements, this.width, this.height);
    },
  });
  for (const [name, [get, set]] of entries(natives.size)) attribute(elements, name, get, set);
  lack(elements, "c.", "innerHTML outerHTML innerText outerText hidden parentNode parentElement append after before remove toDataURL toBlob animate setAttribute requestFullscreen requestPointerLock");
  const canvas = (width = 300, height = 150) => make.canvas(elements, width >>> 0, height >>> 0);
  declare("OffscreenCanvas", {}, canvas);

  return { help, attribute, publish, lacking, canvas };
};
