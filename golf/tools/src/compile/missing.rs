//! What a script may have and an export may not, with the reason and a way round it.

const MISSING: &[(&str, &str)] = &[
    (
        "canvas paint blit erase sample screen",
        "an export draws on the screen alone. Draw the shapes again in each frame, or fade them with a translucent cls",
    ),
    ("image", "an export holds no files. Draw the picture with shapes, or hand the demo in as a zip"),
    ("font", "an export holds no files. Leave the font out, and text is monospaced"),
    (
        "blur",
        "a canvas's filter is slow, and some browsers lack it. Draw the shapes a few times, translucent and apart",
    ),
    ("bloom", "a browser's canvas has no such light. Draw a larger, translucent shape behind what should glow"),
    (
        "space point3 line3 poly3 tube place project mesh solid pose along travel bishop",
        "adit's 3D renderer is far too large for a page. Divide x and y by z, and draw with line, circ or poly",
    ),
    ("vec2 vec3 dot cross length normalize", "exported tables have no operators. Keep x, y and z in plain numbers"),
    ("effect", "a native effect is machine code. Write it in Lua"),
    ("fft ffts ffti", "an export does not listen to its music. Follow the music with beat()"),
    ("row", "an export plays no module. Count with beat()"),
    ("track", "an export holds no tracks. Write the curve with mix and smoothstep"),
    (
        "setmetatable getmetatable rawget rawset rawequal rawlen",
        "exported tables have no metatables. Use plain functions that take the table",
    ),
    ("coroutine", "exported functions cannot pause. Keep the progress in a variable"),
    ("pcall xpcall", "an export raises none of Lua's errors, so none can be caught. Test the values first"),
    ("load", "a page has no Lua to run a string with. Write it as a function"),
    ("_G _ENV", "exported globals lose their names. Keep the values in a table"),
    ("select", "an export does not count arguments. Write {...} and index that"),
    ("next", "exported tables can be walked only as a whole. Use pairs"),
    ("collectgarbage", "the browser collects by itself. Leave it out"),
    ("require", "a module must be known before the script runs. Write require \"name\", with a plain string"),
    ("utf8", "exported strings are only bytes. Keep the letters in a list"),
    (
        "string.find string.match string.gmatch string.gsub",
        "it takes one of Lua's patterns, which a browser lacks. Use sub and byte in a loop, or keep the parts in a list",
    ),
    ("string.pack string.unpack string.packsize", "it has no short twin in a browser. Use byte and char"),
    ("table.pack", "an export does not count arguments. Write {...}"),
    ("table.move", "it has no short twin in a browser. Copy with a loop"),
    ("math.type", "exported integers and floats are one kind. Test x % 1 == 0"),
    (
        "math.ult math.maxinteger math.mininteger ult maxinteger mininteger",
        "exported integers have 53 bits. Use huge for a bound",
    ),
    ("math.frexp math.ldexp frexp ldexp", "it has no twin in a browser. Use log(x, 2) or 2 ^ n"),
];

/// Functions that came after the first release. A script that assigns such a name starts with nil there.
const NEW_NAMES: &str = "clamp fract measure mix noise scenes sign smoothstep step transform";

pub(super) fn why_missing(name: &str) -> Option<String> {
    let (_, why) = MISSING.iter().find(|(names, _)| names.split(' ').any(|known| known == name))?;
    Some(format!("{name} cannot be exported: {why}"))
}

pub(super) fn is_new_name(name: &str) -> bool {
    NEW_NAMES.split(' ').any(|known| known == name)
}
