// Dwitter's page: its globals, a clock and random numbers that repeat, and events. It returns what the host calls.
({ help, attribute, publish, lacking, canvas }) => {
  const { assign, entries } = Object;
  const [page, evaluate, compile] = [globalThis, eval, Function];
  const [WIDTH, HEIGHT, FIRST_DAY] = [1920, 1080, Date.UTC(2026, 0, 1, 12)];
  const c = canvas(WIDTH, HEIGHT);
  let now = 0;

  // A Weyl sequence through the finaliser of MurmurHash3.
  let seed = 0;
  const { imul } = Math;
  Math.random = function random() {
    let bits = (seed = (seed + 0x9e3779b9) | 0);
    bits = imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };

  // Dweets take letters from a built-in function's source, so it is spelt as in V8.
  const source = Function.prototype.toString;
  Function.prototype.toString = function toString() {
    return source.call(this).replace(/\{\s+\[native code]\s+}$/, "{ [native code] }");
  };

  // The clock follows the frames, in UTC.
  let hasReadDate = false;
  const date = () => ((hasReadDate = true), FIRST_DAY + Math.floor(now));
  const dates = Date.prototype;
  for (const name of Object.getOwnPropertyNames(dates)) if (/^[gs]etUTC/.test(name)) dates[name.replace("UTC", "")] = dates[name];
  const parts = (day) => day.toUTCString().replace(",", "").split(" ");
  assign(dates, {
    getTimezoneOffset: () => 0,
    toDateString() {
      return [0, 2, 1, 3].map((index) => parts(this)[index]).join(" ");
    },
    toTimeString() {
      return `${parts(this)[4]} GMT+0000 (Coordinated Universal Time)`;
    },
    toString() {
      return `${this.toDateString()} ${this.toTimeString()}`;
    },
  });
  publish("Date", new Proxy(assign(Date, { now: date }), {
    apply: (real) => `${new real(date())}`,
    construct: (real, given) => new real(...(given.length > 1 ? [real.UTC(...given)] : given.length ? given : [date()])),
  }));

  let lastTimer = 0;
  const timers = new Map();
  const timer = (repeats) => (action, delay, ...given) => {
    const run = typeof action === "function" ? () => action(...given) : () => evaluate(`${action}`);
    timers.set(++lastTimer, { run, delay: +delay || 0, due: now + (+delay || 0), repeats });
    return lastTimer;
  };
  const cancel = (id) => void timers.delete(id);
  function runTimers() {
    for (const [id, timer] of [...timers]) {
      // An interval keeps its rate, but does not make up for a seek.
      timer.due = Math.max(timer.due, now - 1000 / 60);
      while (timer.due <= now && (timer.repeats ? timers.has(id) : timers.delete(id))) {
        timer.due += Math.max(timer.delay, 4);
        timer.run();
      }
    }
  }

  const listeners = [];
  const placeOf = (type, listener) => listeners.findIndex((old) => old[0] === type && old[1] === listener);
  const addEventListener = (type, listener) => void (placeOf(type, listener) < 0 && listeners.push([type, listener]));
  const removeEventListener = (type, listener) => void (placeOf(type, listener) >= 0 && listeners.splice(placeOf(type, listener), 1));
  const MODIFIERS = { shiftKey: false, ctrlKey: false, altKey: false, metaKey: false };
  function send(type, fields) {
    const event = (page.event = { type, target: c, timeStamp: now, preventDefault() {}, stopPropagation() {}, ...MODIFIERS, ...fields });
    try {
      for (const owner of [c, body, document, page]) if (typeof owner[`on${type}`] === "function") owner[`on${type}`](event);
      for (const [wanted, listener] of [...listeners]) if (wanted === type) listener(event);
    } finally {
      page.event = undefined;
    }
  }

  // An entry's canvas fills the window anyway.
  const LAYOUT = /^(position|inset|width|height|object-?fit)$/i;
  const style = new Proxy({}, {
    get: (values, name) => values[name] ?? (typeof name === "string" ? "" : undefined),
    set(values, name, value) {
      if (name === "cssText") {
        for (const old in values) style[old] = "";
        for (const [, name, setting] of `${value}`.matchAll(/([\w-]+)\s*:([^;]*)/g)) style[name] = setting;
      } else if (isEntry && LAYOUT.test(name)) values[name] = `${value}`;
      else if (help.style(name, value ?? "")) values[name] = `${value ?? ""}`;
      return true;
    },
  });
  attribute(c, "style", () => style, (text) => (style.cssText = text));
  for (const name of ["clientWidth", "offsetWidth"]) attribute(c, name, () => WIDTH, () => {});
  for (const name of ["clientHeight", "offsetHeight"]) attribute(c, name, () => Math.round((WIDTH * c.height) / c.width), () => {});
  HTMLCanvasElement.prototype.getBoundingClientRect = function getBoundingClientRect() {
    // A browser lays out in 64ths of a pixel. Only `c` is on the page.
    const onDwitter = [WIDTH, Math.floor((64 * WIDTH * c.height) / c.width) / 64];
    const [width, height] = this !== c ? [0, 0] : isEntry ? [c.width, c.height] : onDwitter;
    return { x: 0, y: 0, width, height, top: 0, right: width, bottom: height, left: 0 };
  };

  const isHandler = (name) => typeof name !== "string" || name.startsWith("on");
  const element = (title, members) => new Proxy({ addEventListener, removeEventListener, ...members }, {
    get: (known, name) => (name in known || isHandler(name) ? known[name] : lacking(`${title}.${name}`)),
    set: (known, name, value) => ((isHandler(name) ? (known[name] = value) : lacking(`${title}.${name}`)), true),
  });
  const body = element("document.body", { style });
  const document = element("document", {
    createElement: (tag) => (`${tag}`.toLowerCase() === "canvas" ? canvas() : lacking(`a <${tag}> element`)),
    getElementById: (id) => (`${id}` === "c" ? c : null),
    querySelector: (selector) => (/^(#c|canvas)$/.test(selector) ? c : lacking("document.querySelector")),
  });
  assign(c, { addEventListener, removeEventListener });
  for (const type of "click mousedown mouseup mousemove pointerdown pointerup pointermove keydown keyup keypress".split(" ")) page[`on${type}`] = c[`on${type}`] = null;
  const hasHandler = (owner) => entries(Object.getOwnPropertyDescriptors(owner)).some(([name, { value }]) => /^on/.test(name) && typeof value === "function");

  const print = (...values) => help.print(values.map(String).join(" "));
  const browser = {
    window: page, self: page, top: page, document, addEventListener, removeEventListener, event: undefined, name: "", status: "", length: 0,
    innerWidth: WIDTH, innerHeight: HEIGHT, devicePixelRatio: 1, screen: { width: WIDTH, height: HEIGHT },
    console: { log: print, info: print, warn: print, error: print, debug: print, clear() {} },
    fetch: () => (lacking("fetch"), new Promise(() => {})),
    performance: { now: () => now },
    setTimeout: timer(false), setInterval: timer(true), requestAnimationFrame: (action) => timer(false)(() => action(now)),
    clearTimeout: cancel, clearInterval: cancel, cancelAnimationFrame: cancel,
  };
  for (const [name, value] of entries(browser)) publish(name, value);
  const absent = `alert confirm prompt open XMLHttpRequest WebSocket Worker Image Audio AudioContext webkitAudioContext
    speechSynthesis SpeechSynthesisUtterance navigator location history parent localStorage sessionStorage crypto Intl
    DOMMatrix DOMPoint Blob URL TextEncoder TextDecoder createImageBitmap getComputedStyle`;
  for (const name of absent.split(/\s+/)) {
    Object.defineProperty(page, name, { get: () => lacking(name), set: (value) => publish(name, value), configurable: true });
  }
  // The stage sends none of these, and says so. A diff sends them.
  for (const name of ["onwheel", "ondblclick", "oncontextmenu"]) {
    attribute(c, name, () => null, (value) => (lacking(`c.${name}`), Object.defineProperty(c, name, { value, writable: true })));
  }

  const R = (r, g, b, a = 1) => `rgba(${r | 0},${g | 0},${b | 0},${a})`;
  assign(page, { c, x: c.getContext("2d"), S: Math.sin, C: Math.cos, T: Math.tan, R, time: 0, frame: 0, FPS: 60 });

  const PACKED = /^eval\((unescape\(escape`.*)\)\s*;?\s*$/s;
  const KEYS = { left: ["ArrowLeft", 37], up: ["ArrowUp", 38], right: ["ArrowRight", 39], down: ["ArrowDown", 40], space: [" ", 32, "Space"], enter: ["Enter", 13], escape: ["Escape", 27], shift: ["Shift", 16, "ShiftLeft"] };
  let isEntry = false;
  // The page's own reference, which leaves `u` free for use as a variable.
  let dweet;
  let nextFrame = 0;
  let lastPlace;
  return {
    /** Whether the source is a function's body. */
    compile(source) {
      page.code = source;
      try {
        const packed = PACKED.exec(source);
        const body = packed ? evaluate(packed[1]) : source;
        dweet = page.u = compile("t", body);
        return `${dweet}`.endsWith(`${body}\n}`);
      } catch {
        return false;
      }
    },
    paste(source) {
      evaluate(`function u(t){${source}\n}`);
      dweet = page.u;
    },
    /** As JS1k's shim, in place of Dwitter's page. */
    enter(source, width, height) {
      for (const name of ["x", "S", "C", "T", "R", "time", "frame", "FPS"]) delete page[name];
      assign(page, { a: assign(c, { width, height }), b: body, c: c.getContext("2d"), d: document });
      assign(page, { innerWidth: width, innerHeight: height });
      isEntry = true;
      help.script(source);
    },
    step(frame) {
      now = (frame * 1000) / 60;
      if (isEntry) return runTimers();
      // A dweet may write to `frame`, so a seek moves it and does not set it.
      const skipped = frame - nextFrame;
      nextFrame = frame + 1;
      try {
        if (skipped) page.frame = +page.frame + skipped;
        page.time = page.frame ? page.frame / page.FPS + 1e-6 : 0;
        page.frame++;
        dweet(page.time);
      } finally {
        if (timers.size) runTimers();
      }
    },
    mouse(type, x, y, button, buttons) {
      const places = ["client", "page", "offset", "layer", "screen"].flatMap((name) => [[`${name}X`, x], [`${name}Y`, y]]);
      const [movementX, movementY] = lastPlace ? [x - lastPlace[0], y - lastPlace[1]] : [0, 0];
      lastPlace = [x, y];
      const fields = { x, y, movementX, movementY, button, buttons, which: button + 1, ...Object.fromEntries(places) };
      if (type === "wheel") assign(fields, { deltaX: 0, deltaY: x % 2 ? 120 : -120, wheelDelta: x % 2 ? -120 : 120 });
      if (type.startsWith("mouse")) send(type.replace("mouse", "pointer"), fields);
      send(type, fields);
    },
    key(type, name) {
      const capital = name.toUpperCase();
      const [key, keyCode, code = key] = KEYS[name] ?? [name, capital.charCodeAt(), (name < "a" ? "Digit" : "Key") + capital];
      send(type, { key, code, keyCode, which: keyCode });
      if (type === "keydown" && key.length === 1) send("keypress", { key, code, keyCode: key.charCodeAt(), which: key.charCodeAt() });
    },
    listens: () => listeners.length > 0 || [c, body, document, page].some(hasHandler),
    /** A sum of the page's variables, which changes when one of them does. */
    fingerprint() {
      const size = (value) => (Array.isArray(value) ? value.length : typeof value === "number" ? value : +!!value);
      return Object.keys(page).sort().reduce((sum, name) => sum * 0.999 + (Number.isFinite(size(page[name])) ? size(page[name]) : 0.1), 0);
    },
    hasReadDate: () => hasReadDate,
    ask: (expression) => String(evaluate(expression)),
    /** Runs code that can reach nothing which changes, and gives the strings in the array that it ends with. */
    decode(source) {
      for (const name of ["c", "x", "time", "frame", "document", "Date", "performance"]) delete page[name];
      delete Math.random;
      return evaluate(source).map((text) => (typeof text === "string" ? text.toWellFormed() : null));
    },
  };
};
