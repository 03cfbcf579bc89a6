//! No command writes over its input.

use crate::support::Folder;

#[test]
fn an_output_that_is_an_input_is_refused_by_any_name() {
    let folder = Folder::new();
    let inputs = [
        ("f.lua", "return function(i) return i * 2 end"),
        ("show.lua", "function frame() tunnel {} end"),
        ("a.js", "x.fillRect(0,0,9,9)"),
        ("b.js", "x.fillRect(0,0,9,99)"),
        ("g.js", "j*2"),
        ("song.mp4", "not read"),
    ];
    inputs.iter().for_each(|(name, text)| folder.write(name, text));
    for (link, target) in [("f.c", "f.lua"), ("a.png", "a.js"), ("g.png", "g.js"), ("entry.html", "show.lua")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    for command in [
        "golf table f.lua --var i=0..3 -o f.lua",
        "golf table ./f.lua --var i=0..3 -o f.c",
        "golf table j --tunnel show.lua -o show.lua",
        "golf check g.js j --grid g.png",
        "golf diff a.js b.js -o a.png",
        "render a.js -o a.png",
        "render show.lua --audio song.mp4 -o ./song.mp4",
        "export show.lua --js1k -o entry.js",
    ] {
        folder.run(command).refused(&["would overwrite the input"]);
    }
    inputs.iter().for_each(|(name, text)| assert_eq!(folder.read(name), *text));
    folder.write("old.lua", "");
    folder.run("golf table f.lua --var i=0..3 -o old.lua").ok();
}
