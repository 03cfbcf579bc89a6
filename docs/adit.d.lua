---@meta
-- adit's Lua API, for lua-language-server. Written by `adit api --definitions`.

---@alias Color number|string
---@alias Canvas {w: integer, h: integer}
---@alias Scene {[1]: number, [2]: function, fade: number?, name: string?}
---@alias Font userdata
---@alias Mesh {triangles: integer, min: number[], max: number[]}
---@alias Pair number[]|{x: number, y: number}
---@alias Vector number[]|{x: number, y: number, z: number}
---@alias Vec {[integer]: number, [string]: any}
---@alias Pose {at: number[], right: number[], down: number[], forward: number[]}
---@alias Curve fun(s: number): number, number, number
---@alias CenterLine Curve|userdata
---@alias Panel fun(j: integer, p: integer, t: number, a: number): Color|false|nil
---@alias Shader fun(x: integer, y: integer): Color|Vec, number?, number?
---@alias Shapeshifter fun(j: integer, p: integer, t: number, a: number): number
---@alias Switcher fun(j: integer, p: integer, t: number, a: number): boolean|number|nil
---@alias Shape Shapeshifter|string|number|{[integer]: Shape, every: integer?}
---@alias Lights Switcher|string|number|boolean|{[integer]: Lights, every: integer?}

---@class (exact) Tunnel
---@field t? number # How far the viewer has travelled, in layers. Default: `time * 3.6`.
---@field shape? Shape # A shapeshifter, which gives each point's distance from the middle. A list moves to its next entry `every` 32 layers. Default: 1.
---@field lights? Lights # A switcher, which gives the brightness of the light at each point. A list moves to its next entry `every` 16 layers. Default: none.
---@field layers? number # How many layers are in sight, up to 1,024. Default: 24.
---@field sides? number # How many points a layer has, up to 1,024. Default: 24.
---@field arc? number # The angle that the points span. The default makes an arch with a floor, and `2*pi` makes a ring. Default: 4.4.
---@field length? number # The tunnel repeats after this many layers: `p` and `t` start again from 0. Default: endless.
---@field clip? boolean # Whether a layer hides what lies outside it. Default: true.
---@field background? Color|false # The colour behind the tunnel. `false` draws the tunnel over what is already there. That is also the default after other drawing in the same frame. Default: near black.
---@field center? Pair|(fun(p: integer, t: number, distance: number): Pair|number, number?) # Moves the layer's middle right and down. 1 is the tunnel's radius. A function may return `x, y`. Default: `{0, 0}`.
---@field roll? number|(fun(p: integer, t: number, distance: number): number) # Turns the layer clockwise. Default: 0.
---@field color? Color|(fun(p: integer, t: number, distance: number): Color) # The colour that fills the layer. Default: cyan.
---@field opacity? number|(fun(p: integer, t: number, distance: number): number) # How strong the fill is, from 0 to 1. The default is 1 if `blend` is `"over"`, or if the colour has an alpha. Default: 0.06.
---@field blend? "add"|"over"|"screen"|(fun(p: integer, t: number, distance: number): "add"|"over"|"screen") # How the fill is mixed with those of the nearer layers. Default: `"add"`.
---@field gate? boolean|number|(fun(p: integer, t: number, distance: number): boolean|number) # Draws the layer's outline, which is called a gate. A number is its brightness, from 0 to 1. Default: false.
---@field gate_color? Color|(fun(p: integer, t: number, distance: number): Color) # The gate's colour. Default: pale blue.
---@field gate_width? number|(fun(p: integer, t: number, distance: number): number) # The width of the gate's lines. 1 is the tunnel's radius. Default: 1/60.
---@field bars? boolean|number|(fun(p: integer, t: number, distance: number): boolean|number) # How far the gate's bars are down, from 0 to 1. Default: 0.
---@field light_color? Color|(fun(p: integer, t: number, distance: number): Color) # The lights' colour. Default: pale blue.
---@field light_size? number|(fun(p: integer, t: number, distance: number): number) # A light's diameter. 1 is the radius of the tunnel or tube. Default: 1/40.
---@field light_glow? number|(fun(p: integer, t: number, distance: number): number) # The strength of a light's halo. Default: 1.

---@class (exact) Transform
---@field x? number # Where the point 0, 0 goes, in pixels from the left. Default: 0.
---@field y? number # The same, in pixels from the top. Default: 0.
---@field angle? number # Turns clockwise. Default: 0.
---@field scale? number|Pair # Enlarges, and widens lines to match. A negative number mirrors. Default: 1.

---@class (exact) Blit
---@field x? number # Where the canvas's middle goes, in pixels from the left. Default: `W / 2`.
---@field y? number # The same, in pixels from the top. Default: `H / 2`.
---@field from? number[] # The part of the canvas to draw, as `{x, y, w, h}`. The other fields then treat it as the whole. Default: all of it.
---@field scale? number|Pair # How much to enlarge the canvas. A pair scales x and y separately. A negative number mirrors. Default: 1.
---@field angle? number # Turns the canvas clockwise. Default: 0.
---@field alpha? number # How opaque the canvas is, from 0 to 1. Default: 1.
---@field color? Color # Tints the canvas: each pixel is multiplied by this colour. Default: white.
---@field blend? "over"|"add"|"screen"|"multiply"|"copy" # How the canvas is mixed with what is under it. `"copy"` replaces the whole target. Default: over.
---@field wrap? "none"|"clamp"|"repeat"|"mirror" # What is drawn beyond the canvas's edges: nothing, its edge pixels, copies of it, or mirrored copies. Default: none.
---@field smooth? boolean # Whether to smooth between pixels. Default: true, unless the size is fixed.

---@class (exact) Bloom
---@field threshold? number # A pixel glows if its red, green or blue is above this, and the more the nearer that is to 1. Default: 0.6.
---@field radius? number # How far the glow spreads, in pixels. Default: `H / 20`.
---@field strength? number # How bright the glow is. Default: 1.

---@class (exact) ShadeSettings
---@field scale? number # The share of the columns, and of the rows, that the function is asked about: from 0.01 to 1. The other pixels are blended from those. Default: 1.

---@class (exact) Camera
---@field pose? Pose # Where the camera is, and which way it faces. Default: the origin.
---@field projection? "pinhole"|"angular" # A pinhole keeps straight lines straight. With `"angular"`, equal angles take equal room in the picture, as through a fisheye lens. Default: `"pinhole"`.
---@field fov? number # The angle across the width, up to `pi`. By default the pinhole's focal length is `0.8 * max(W, H)`, and angular has `pi / 2`. Default: see text.
---@field near? number # Shapes are cut off before this depth. Default: 0.05.
---@field fog? number # The distance at which shapes have faded to the `background` colour. Over earlier drawing, they fade to black. Default: none.
---@field sort? "depth"|"painter" # How near shapes hide far ones. `"depth"` decides for each pixel, and `"painter"` draws whole shapes from far to near. Default: `"depth"`.
---@field sun? Vector # The direction towards a light that shades the polygons and the solids. Default: none.
---@field background? Color|false # The colour behind the shapes. It works as the tunnel's does. Default: near black.

---@class (exact) Tube
---@field line? CenterLine # The curve that the tube follows. Default: the z axis.
---@field s? number # The viewer's place on the line. Formulas get `t = s / spacing`. Default: 0.
---@field radius? number # The distance from the line to the wall. Default: 1.
---@field spacing? number # Ring `p` is at `p * spacing`. A closed line gets a whole number of rings. Default: half the radius.
---@field rings? number # How many rings are ahead, up to 1,024. A closed line stops after one lap. Default: 50.
---@field behind? number # How many rings are behind the viewer. Default: 3.
---@field sides? number # How many points a ring has, up to 1,024. Default: 24.
---@field arc? number # The angle that the points span. 4.4 is the flat tunnel's arch. Default: `2*pi`.
---@field spin? number # Turns every ring clockwise. Default: 0.
---@field twist? number # Twists the tube by this angle for each unit of `s`. Default: 0.
---@field shape? Shape # A shapeshifter, as the tunnel's. Default: 1.
---@field lights? Lights # A switcher, as the tunnel's. Default: none.
---@field panel? Color|false|Panel # The colour of the walls. A function gives that of each panel, which lies after point `j` and ring `p`. `false` and `nil` leave a hole. Default: none.
---@field ring? Color|false|(fun(p: integer, t: number, distance: number): Color|false) # The colour of the ring's lines. Default: cyan.
---@field rail? Color|false|(fun(p: integer, t: number, distance: number): Color|false) # The colour of the lines to the next ring. Default: blue.
---@field width? number|(fun(p: integer, t: number, distance: number): number) # The lines' width. 1 is the tube's radius. Default: 0.01.
---@field glow? number|(fun(p: integer, t: number, distance: number): number) # The strength of the halo of lines and lights. Default: 1.
---@field light_color? Color|(fun(p: integer, t: number, distance: number): Color) # The lights' colour. Default: pale blue.
---@field light_size? number|(fun(p: integer, t: number, distance: number): number) # A light's diameter. 1 is the radius of the tunnel or tube. Default: 0.04.

---@class (exact) Solid
---@field pose? Pose # Where the mesh is, and how it is turned. Default: the origin.
---@field scale? number|Vector # How much to enlarge it, in all or along each of its axes. Default: 1.
---@field color? Color # Its colour, which also tints the texture. Default: white.
---@field texture? Canvas # A picture, which the file's texture coordinates lay on the mesh. Its transparent parts are holes. Default: none.
---@field mirror? boolean # Takes the texture for a picture of a shiny ball, and makes the mesh shine alike. This needs no texture coordinates. Default: false.
---@field shine? number # The brightness of its highlight, from 0 to 1. Default: 0.
---@field smooth? boolean # Shades by the file's normals. If it has none, edges of over 60° stay sharp. `false` shows every face. Default: true.

---@class (exact) Placement
---@field from? Pose # Where to start. Default: the origin.
---@field at? Vector # The step: right, down and forward. Default: `{0, 0, 0}`.
---@field look_at? Vector # A point to face from there, with `right` level. Default: none.
---@field yaw? number # Turns to the right. Default: 0.
---@field pitch? number # Turns downwards. Default: 0.
---@field roll? number # Turns clockwise. Default: 0.

---@class (exact) Demo
---@field title? string # The window's title. Default: the file's name.
---@field length? number # The demo's length in seconds. In a window, `time` then starts again from 0, unless you give `--once`. `render` stops there, unless you give `--to`. Default: the music's, or endless.
---@field audio? string|function # A WAV, MP3, FLAC or Ogg Vorbis file, or a MOD, XM, S3M or IT module, under the script's folder. Or a function that gets seconds, and returns one sample, or left and right, from -1 to 1. Default: none.
---@field bpm? number # Beats a minute. Default: the module's, or 120.
---@field offset? number # The time of the first beat, and of row 0. Default: 0.
---@field rows_per_beat? number # How many rows of a module or a Rocket track make one beat. Default: 4 in a module, or 8.
---@field tracks? string # Where the saved tracks are, under the script's folder. Name Rocket's XML file, or the start of the files' names: `"sync"` finds `sync_*.track` and `sync.rocket`. Default: sync.

---Draws one frame. `time` is in seconds, and `dt` is the time since the last frame.
---@type fun(time: number, dt: number)
frame = nil

---The canvas's width in pixels.
---@type integer
W = nil

---The canvas's height in pixels.
---@type integer
H = nil

---The canvas that is shown.
---@type Canvas
screen = nil

---A table that survives a reload. It may hold numbers, strings, booleans, vectors and tables, up to 16 MiB.
---@type table
state = nil

---Draws a tunnel: a row of polygons, called layers, ahead of the viewer. Farther layers show only through the nearer ones.
---@param settings? Tunnel
function tunnel(settings) end

---A [JavaScript formula](golf.md#formulas) such as `js"j%14>9"`, as a function of `(j, p, t, a)`. A field that varies by layer gives it `p` and `t`.
---@param formula string
---@return function formula
function js(formula) end

---Gives the canvas a fixed size, for a pixel look. Shapes then have hard edges, and the picture is scaled up without smoothing.
---@param w integer
---@param h integer
function size(w, h) end

---Fills the canvas, with black by default. A translucent colour fades it, which leaves trails.
---@param color? Color
function cls(color) end

---Sets a pixel, or with no colour reads it. It returns `0xRRGGBB`, or the nearest index if you have set a `palette`. Outside the canvas it returns 0.
---@param x number
---@param y number
---@param color? Color
---@return integer? color
function pix(x, y, color) end

---A line, 1 pixel wide by default.
---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
---@param color Color
---@param width? number
function line(x0, y0, x1, y1, color, width) end

---A filled rectangle.
---@param x number
---@param y number
---@param w number
---@param h number
---@param color Color
function rect(x, y, w, h, color) end

---A rectangle's border, which lies inside it.
---@param x number
---@param y number
---@param w number
---@param h number
---@param color Color
---@param width? number
function rectb(x, y, w, h, color, width) end

---A filled circle.
---@param x number
---@param y number
---@param radius number
---@param color Color
function circ(x, y, radius, color) end

---A circle's border.
---@param x number
---@param y number
---@param radius number
---@param color Color
---@param width? number
function circb(x, y, radius, color, width) end

---A filled ellipse, with radius `a` across and `b` down.
---@param x number
---@param y number
---@param a number
---@param b number
---@param color Color
function elli(x, y, a, b, color) end

---An ellipse's border.
---@param x number
---@param y number
---@param a number
---@param b number
---@param color Color
---@param width? number
function ellib(x, y, a, b, color, width) end

---A filled triangle.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param x3 number
---@param y3 number
---@param color Color
function tri(x1, y1, x2, y2, x3, y3, color) end

---A triangle's border.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param x3 number
---@param y3 number
---@param color Color
---@param width? number
function trib(x1, y1, x2, y2, x3, y3, color, width) end

---A polygon of up to 65,536 points, filled by the nonzero rule: `{x1, y1, x2, y2, ...}` or `{{x, y}, ...}`.
---@param points number[]|Pair[]
---@param color Color
function poly(points, color) end

---A polygon's border.
---@param points number[]|Pair[]
---@param color Color
---@param width? number
function polyb(points, color, width) end

---Calls `draw`, in which shapes, text, `blit` and `tunnel` are scaled and turned about the point 0, 0, and then moved. Calls may be nested. `cls`, `clip`, `shade`, `space`, `blur` and `bloom` are not affected.
---@param settings Transform
---@param draw function
function transform(settings, draw) end

---Draws a native effect: `"dots"`, `"shattered"`, or one from a `--plugin`. One with a fixed size is scaled to fit, and its black is transparent.
---@param name string
function effect(name) end

---Keeps all drawing inside a rectangle, until `clip()` is called with nothing.
---@param x? number
---@param y? number
---@param w? number
---@param h? number
function clip(x, y, w, h) end

---Text with its top at `y`, white and `H / 24` high by default.
---@param text string|number
---@param x number
---@param y number
---@param color? Color
---@param size? number
---@param align? "left"|"center"|"right"
---@param font? Font
---@return number width
function text(text, x, y, color, size, align, font) end

---Reads a TTF or OTF file under the script's folder. Text in it has the font's kerning and ligatures.
---@param path string
---@return Font font
function font(path) end

---The room that `text` would take, without drawing it. The height is that of its lines.
---@param text string|number
---@param size? number
---@param font? Font
---@return number width
---@return number height
function measure(text, size, font) end

---A colour from red, green, blue and alpha, each 0 to 1.
---@param r number
---@param g number
---@param b number
---@param a? number
---@return Color color
function rgb(r, g, b, a) end

---A colour from hue, saturation, lightness and alpha, each 0 to 1. The hue wraps.
---@param h number
---@param s number
---@param l number
---@param a? number
---@return Color color
function hsl(h, s, l, a) end

---A colour of the palette, from 0. The index floors and wraps. The default palette is GrafxKid's Sweetie 16.
---@param index number
---@return Color color
function pal(index) end

---Sets a palette of up to 256 colours. From then on, a plain number is an index into it.
---@param colors Color[]
function palette(colors) end

---A transparent off-screen canvas, with the fields `w` and `h`. With no size it follows the screen's.
---@param w? integer
---@param h? integer
---@return Canvas canvas
function canvas(w, h) end

---Reads a PNG, JPEG or GIF under the script's folder, as a canvas. A photo is turned upright. Of an animation, you get the first frame.
---@param path string
---@return Canvas canvas
function image(path) end

---Calls `draw`, in which all drawing goes to the canvas, and `W` and `H` are its size.
---@param canvas Canvas
---@param draw function
function paint(canvas, draw) end

---Makes the canvas transparent, inside the clip.
function erase() end

---Reads a canvas at a point. It returns the colour as it looks over black, and the alpha, each from 0 to 1. It smooths between pixels, and the canvas repeats beyond its edges.
---@param canvas Canvas
---@param x number
---@param y number
---@return number r
---@return number g
---@return number b
---@return number a
function sample(canvas, x, y) end

---Draws a canvas, scaled and turned about its middle.
---@param canvas Canvas
---@param settings? Blit
function blit(canvas, settings) end

---Blurs the canvas. As in CSS, the radius is a Gaussian's standard deviation, in pixels.
---@param radius number
function blur(radius) end

---Adds a glow round what is bright.
---@param settings? Bloom
function bloom(settings) end

---Colours every pixel in the clip. The function gets whole `x` and `y`, and returns red, green and blue from 0 to 1, or a `vec3` of those, or one colour. If the function only computes, and changes nothing outside itself, adit compiles it and runs it on all cores.
---@param shader Shader
---@param settings? ShadeSettings
function shade(shader, settings) end

---Goes from `a` to `b` as `t` goes from 0 to 1. If either is a CSS string or comes from `rgb`, `hsl` or `pal`, the result is a colour, and stops at the ends. Two plain numbers mix as numbers, even if they are written as `0xRRGGBB`.
---@param a number|Color
---@param b number|Color
---@param t number
---@return number mixed
function mix(a, b, t) end

---`x`, but at least `low` and at most `high`.
---@param x number
---@param low number
---@param high number
---@return number clamped
function clamp(x, low, high) end

---0 if `x` is below `edge`, or else 1.
---@param edge number
---@param x number
---@return integer level
function step(edge, x) end

---Eases from 0 to 1 as `x` goes from `from` to `to`. `from` may be the larger.
---@param from number
---@param to number
---@param x number
---@return number level
function smoothstep(from, to, x) end

---`x - floor(x)`, which is never negative.
---@param x number
---@return number fraction
function fract(x) end

----1, 0 or 1, as `x` is below, at or above 0.
---@param x number
---@return integer sign
function sign(x) end

---Smooth noise from -1 to 1, with about one hill or valley to a unit. It is the same in every run, on every machine. One, two and three arguments each give a pattern of their own. A vector stands for its parts.
---@param x number|Vec
---@param y? number
---@param z? number
---@return number level
function noise(x, y, z) end

---A vector with the parts `.x` and `.y`. One number fills both.
---@param x number|Vec
---@param y? number
---@return Vec vector
function vec2(x, y) end

---A vector with the parts `.x`, `.y` and `.z`. One number fills all three, and a `vec2` fills two. A colour from `rgb`, `hsl` or `pal` gives its red, green and blue.
---@param x number|Vec|Color
---@param y? number|Vec
---@param z? number
---@return Vec vector
function vec3(x, y, z) end

---The sum of the products of their parts.
---@param a Vec
---@param b Vec
---@return number product
function dot(a, b) end

---The `vec3` at right angles to two others.
---@param a Vec
---@param b Vec
---@return Vec product
function cross(a, b) end

---How long a vector is.
---@param v Vec
---@return number length
function length(v) end

---A vector of length 1 that points the same way. One of length 0 gives NaN.
---@param v Vec
---@return Vec unit
function normalize(v) end

---Calls `draw`, and then draws the shapes that it added, as the camera sees them.
---@param camera Camera
---@param draw function
function space(camera, draw) end

---A round point. `glow` is the strength of its halo: 0 by default, and 1 for the usual.
---@param at Vector
---@param color Color
---@param width? number
---@param glow? number
function point3(at, color, width, glow) end

---A line.
---@param from Vector
---@param to Vector
---@param color Color
---@param width? number
---@param glow? number
function line3(from, to, color, width, glow) end

---A flat polygon of up to 1,024 corners, filled by the even-odd rule. Four corners need not be flat.
---@param corners Vector[]
---@param color Color|false
---@param outline? Color
---@param width? number
---@param glow? number
function poly3(corners, color, outline, width, glow) end

---A tunnel in 3D: rings along a centre line, near the viewer. Lines called rails join the rings, and panels make the walls.
---@param settings? Tube
function tube(settings) end

---Moves and turns the shapes that you add after it, as if `pose` were the origin. `place()` goes back to the world's origin.
---@param pose? Pose
function place(pose) end

---Where a point shows on the canvas, or nothing if it is before the near plane.
---@param at Vector
---@return number? x
---@return number? y
---@return number? depth
function project(at) end

---Reads a Wavefront OBJ file under the script's folder, of up to 250,000 triangles. What is up in the file is up in the picture. Materials are not read.
---@param path string
---@return Mesh mesh
function mesh(path) end

---Adds a mesh to a `space`. The camera's `sun` lights it, or else a lamp on the camera does.
---@param mesh Mesh
---@param settings? Solid
function solid(mesh, settings) end

---Makes a pose. It starts at `from`, steps by `at` along that pose's axes, faces `look_at`, and then turns by yaw, pitch and roll, in that order.
---@param settings? Placement
---@return Pose pose
function pose(settings) end

---The pose at `s`, facing along the line. Its `right` is level, unless `bishop` made the line.
---@param line CenterLine
---@param s number
---@return Pose pose
function along(line, s) end

---The `s` that lies `distance` further along the line, measured on its arc.
---@param line CenterLine
---@param s number
---@param distance number
---@return number s
function travel(line, s, distance) end

---A centre line whose axes never flip, even in a loop. With `period` it is closed, and its axes meet themselves there. It remembers its way, so make it once, from a function that does not change.
---@param curve Curve
---@param period? number
---@return CenterLine line
function bishop(curve, period) end

---A knob: a number that you can change while the effect plays, or with `--param NAME=VALUE`. If you change its default in the script, the value that you set before is ignored.
---@param name string
---@param default number
---@param min? number
---@param max? number
---@return number value
function param(name, default, min, max) end

---Whether a key is down: `"a"` to `"z"`, `"0"` to `"9"`, `"up"`, `"down"`, `"left"`, `"right"` or `"space"`. With no name, whether any is.
---@param name? string
---@return boolean down
function key(name) end

---Whether a key went down since the last frame.
---@param name? string
---@return boolean pressed
function keyp(name) end

---The pointer in the canvas's pixels, its buttons, and how far the wheel turned since the last frame.
---@return integer x
---@return integer y
---@return boolean left
---@return boolean middle
---@return boolean right
---@return number scroll_x
---@return number scroll_y
function mouse() end

---How loud a band of pitches is, from 0 to 1. The bands are called bins: bin 0 is the deepest, bin 1023 the highest, and each is 21.5 Hz wide. With `last`, it returns the sum from `bin` to `last`. A `last` below `bin` is ignored.
---@param bin number
---@param last? number
---@return number level
function fft(bin, last) end

---As `fft`, but smoothed over a few frames.
---@param bin number
---@param last? number
---@return number level
function ffts(bin, last) end

---Adds up `fft` over time. Use it in place of `time` for motion that speeds up when the music is loud.
---@param bin number
---@param last? number
---@return number total
function ffti(bin, last) end

---How many beats have passed, with the fraction. A module has a beat every 4 rows, and other music 120 beats a minute, unless `demo`, `--bpm` or tapping F9 sets another tempo.
---@return number beats
function beat() end

---Where a module is: the place in its list of patterns, the row with its fraction, and the pattern's number. All count from 0. With other music it counts the rows of `track`, 64 to an order.
---@return integer order
---@return number row
---@return integer pattern
function row() end

---The value of a track, now or at another time. A track is a curve that you draw in the sync editor Rocket. If no editor is running, the saved tracks are used.
---@param name string
---@param time? number
---@return number value
function track(name, time) end

---Makes a `frame` function that plays scenes in turn: `frame = scenes { { 0, intro }, { 9.6, ride, fade = 1 } }`. Each scene starts on black, so a `fade` on the first brings it in from black. A scene gets `time` from its own start, `dt`, and `progress`, which runs from 0 to 1 until the next scene starts or the demo ends.
---@param list Scene[]
---@return function frame
function scenes(list) end

---Sets the script's title, length, music and tempo. Call it at the top of the script.
---@param settings Demo
function demo(settings) end

---Runs a file under the script's folder once, and returns what it returned. `"parts.intro"` is `parts/intro.lua` or `parts/intro/init.lua`.
---@param name string
---@return any module
function require(name) end

---Writes a line to the terminal. In a window the line also shows over the picture, and the limit is 20 lines a frame.
---@param ... any
function print(...) end

---@diagnostic disable: deprecated
abs = math.abs
acos = math.acos
asin = math.asin
atan = math.atan
atan2 = math.atan2
ceil = math.ceil
cos = math.cos
cosh = math.cosh
deg = math.deg
exp = math.exp
floor = math.floor
fmod = math.fmod
frexp = math.frexp
huge = math.huge
ldexp = math.ldexp
log = math.log
log10 = math.log10
max = math.max
maxinteger = math.maxinteger
min = math.min
mininteger = math.mininteger
modf = math.modf
pi = math.pi
pow = math.pow
rad = math.rad
random = math.random
randomseed = math.randomseed
sin = math.sin
sinh = math.sinh
sqrt = math.sqrt
tan = math.tan
tanh = math.tanh
tointeger = math.tointeger
ult = math.ult
