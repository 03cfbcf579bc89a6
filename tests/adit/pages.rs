//! `pack --html`, and `pack --js1k --minify`.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::{fs, thread};

use serde_json::Value;

use crate::browser::{MATCH, picture, visit};
use crate::support::{Folder, Image};

const ENTRY: &str = "// Squares on a ring.
const COUNT = 24, radius = 0.3 * a.height;
let frames = 0;
function square(index, size) {
  const angle = index / COUNT * 2 * Math.PI;
  c.fillStyle = `hsl(${index * 15} 90% 50%)`;
  c.fillRect(a.width / 2 + Math.sin(angle) * radius, a.height / 2 + Math.cos(angle) * radius, size, size);
}
function draw() {
  c.fillStyle = 'navy';
  c.fillRect(0, 0, a.width, a.height);
  for (let index = 0; index < COUNT; index++) {
    if (index % 5 === 0) { continue; }
    square(index, a.height / 20);
  }
  if (++frames < 3) { setTimeout(draw, 20); }
}
draw();";

/// Text that deflates badly, so that its stream holds every byte that a page must escape.
fn noise(length: u64) -> String {
    let characters: Vec<char> = ('('..='[').chain("abcé∞😀".chars()).collect();
    let scrambled = |n: u64| (n * n).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
    (0..length).map(|n| characters[scrambled(n) as usize % characters.len()]).collect()
}

fn report(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("golf pack {arguments} --json")).ok().stdout).unwrap()
}

#[test]
fn a_page_unpacks_to_a_shorter_program_that_draws_the_same() {
    let folder = Folder::new();
    folder.write("a.js", ENTRY);
    let picture = folder.render("a.js --js1k --frame 9");
    for place in ["anywhere", "file", "server"] {
        let report = report(&folder, &format!("a.js --html --from {place} --time 0.3 -o a.html"));
        assert_eq!(report["bytes"], fs::metadata(folder.path("a.html")).unwrap().len());
        let code = folder.run("golf unpack a.html").ok().stdout;
        assert!(report["code"] == code.trim_end() && code.len() < ENTRY.len() * 2 / 3, "{code}");
        folder.write("b.js", code);
        assert_eq!(folder.render("b.js --js1k --frame 9"), picture);
    }
    let outcome = folder.run("golf pack a.js --html --time 0 --limit 300 -o over.html");
    assert!(outcome.status == Some(1) && folder.path("over.html").exists(), "{outcome:?}");
    let says = |words| outcome.stderr.contains(words);
    assert!(says("more than the limit of 300") && says("add --shim") && !says("the same"), "{outcome:?}");
    let outcome = folder.run("golf pack a.js --html --shim --time 0 -o a.html").ok();
    assert!(outcome.stderr.contains("they draw the same in the first"), "{outcome:?}");
}

#[test]
fn an_entry_is_minified_before_it_is_packed() {
    let folder = Folder::new();
    folder.write("a.js", ENTRY);
    let plain = report(&folder, "a.js --js1k --time 0")["bytes"].as_u64().unwrap();
    let minified = report(&folder, "a.js --js1k --minify --time 0.5 -o b.js")["bytes"].as_u64().unwrap();
    assert!(minified < plain * 2 / 3, "{minified} against {plain}");
    assert_eq!(folder.render("b.js --js1k --frame 9"), folder.render("a.js --js1k --frame 9"));
}

#[test]
fn a_program_that_minifying_would_change_is_packed_as_it_is() {
    let folder = Folder::new();
    for (code, said) in [
        ("function f( ) { }  c.fillRect(0, 0, 20 * `${f}`.length, 999)", "minifying changed what it draws"),
        (&format!("var n = 1; c.fillRect(0, 0, 9, {}n)", "n + ".repeat(3000)), "nested more than 2,000 deep"),
    ] {
        folder.write("a.js", code);
        assert!(folder.run("golf pack a.js --html --time 0 -o a.html").ok().stderr.contains(said), "{said}");
        assert_eq!(folder.run("golf unpack a.html").ok().stdout.trim_end(), code);
    }
}

#[test]
fn how_a_file_was_saved_makes_no_difference_and_globals_can_be_kept() {
    let folder = Folder::new();
    let code = "var greeting = `a\nb`;\nfunction unused() {}\nconsole.log(greeting);\n";
    let utf16: Vec<u8> = format!("\u{feff}{code}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [code.into(), format!("\u{feff}{}", code.replace('\n', "\r\n")).into(), utf16] {
        folder.write("a.js", saved);
        assert_eq!(report(&folder, "a.js --html --time 0")["code"], "console.log(`a\nb`)");
    }
    let kept = report(&folder, "a.js --html --time 0 --keep-globals");
    assert_eq!(kept["code"], "var greeting=`a\nb`;function unused(){}console.log(greeting)");
}

#[test]
fn what_cannot_be_a_page_is_refused_and_nothing_is_written() {
    let folder = Folder::new();
    for (code, said) in [
        ("for(;;".into(), "syntax error"),
        ("return 1".into(), "syntax error"),
        ("let n; let n".into(), "syntax error"),
        ("import n from 'm'".into(), "syntax error"),
        ("n;".repeat((1 << 19) + 1), "limit of 1 MiB"),
    ] {
        folder.write("a.js", code);
        folder.run("golf pack a.js --html -o a.html").refused(&["a.js", said]);
    }
    assert_eq!(folder.names(""), ["a.js"]);
    folder.write("a.js", "console.log(1)");
    folder.run("golf pack a.js --html --time 0 -o a.html").ok();
    let page = fs::read(folder.path("a.html")).unwrap();
    for broken in [&page[..page.len() - 3], b"<p>hello"] {
        folder.write("b.html", broken);
        folder.run("golf unpack b.html").refused(&["b.html is not a page"]);
    }
}

/// Serves a page on loopback, with a charset for any path but `/`. Gives its address.
fn serve(page: Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let charset = if request.first().is_some_and(|line| line.contains(" / ")) { "" } else { "; charset=utf-8" };
            let head = format!("HTTP/1.0 200 OK\r\nContent-Type: text/html{charset}\r\n\r\n");
            stream.write_all(&[head.as_bytes(), &page].concat()).ok();
        }
    });
    address
}

fn title(folder: &Folder, address: &str) -> String {
    let page = visit(folder, address, "--virtual-time-budget=5000 --dump-dom");
    page.split("<title>").nth(1).and_then(|rest| rest.split("</title>").next()).unwrap_or_default().into()
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_runs_from_a_file_and_from_a_server() {
    let folder = Folder::new();
    let text = noise(60_000);
    let sum = text.chars().fold(0, |sum, it| (sum * 31 + it as u64) % 1_000_003);
    folder.write(
        "a.js",
        format!(
            "let sum = 0; for (const it of '{text}') sum = (sum * 31 + it.codePointAt()) % 1000003;
             addEventListener('load', () => document.title += [sum, document.body.innerText, document.body.children.length])"
        ),
    );
    for (place, ways) in [("anywhere", &["file", "utf-8"][..]), ("file", &["server"]), ("server", &["utf-8"])] {
        folder.run(&format!("golf pack a.js --html --from {place} --time 0 -o a.html")).ok();
        let server = serve(fs::read(folder.path("a.html")).unwrap());
        for &way in ways {
            let address = match way {
                "file" => "a.html".into(),
                "server" => server.clone(),
                _ => format!("{server}utf-8"),
            };
            assert_eq!(title(&folder, &address), format!("{sum},,0"), "for {place}, by {way}");
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_keeps_strictness_and_the_globals_that_code_in_a_string_needs() {
    let folder = Folder::new();
    let code = "'use strict'; let word = '</script>'; function show() { document.title = [word.length, !this, c.canvas == a] }";
    folder.write("a.js", format!("{code} setTimeout('show(word)')"));
    folder.run("golf pack a.js --html --shim --time 0 -o a.html").ok();
    assert_eq!(title(&folder, "a.html"), "9,true,true");
}

#[test]
#[ignore = "needs Chromium"]
fn with_the_shim_an_entry_looks_as_it_does_in_adit() {
    let folder = Folder::new();
    folder.write("a.js", format!("a.width = 1920; a.height = 1080; {ENTRY}"));
    folder.run("golf pack a.js --html --shim --time 0.3 -o a.html").ok();
    visit(&folder, "a.html", "--virtual-time-budget=5000 --screenshot=browser.png");
    let ours = folder.render("a.js --js1k --frame 9 --size 1920x1080");
    assert!(picture(&ours).distance(&picture(&Image::open(&folder.path("browser.png")))) < MATCH / 3.0);
}
