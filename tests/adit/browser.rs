//! Dweets against a real browser.

use std::fs;
use std::path::Path;
use std::process::Command;

use adit_golf::internal::Picture;
use serde_json::json;

use crate::support::{Folder, Image, channels};

pub const MATCH: f64 = 0.15;
const PAGE: &str = "<!doctype html><meta charset=utf-8><style>*{margin:0;overflow:hidden}canvas{width:100%;background:#fff}</style>\
    <canvas id=c width=1920 height=1080></canvas><script>\
    x=c.getContext('2d');S=Math.sin;C=Math.cos;T=Math.tan;R=(r,g,b,a=1)=>`rgba(${r|0},${g|0},${b|0},${a})`;";

fn on_dwitter(folder: &Folder, script: &str, flag: &str) -> String {
    chromium(folder, &format!("{PAGE}{}</script>", script.replace("</", "<\\/")), flag)
}

pub fn chromium(folder: &Folder, page: &str, flag: &str) -> String {
    folder.write("page.html", page);
    visit(folder, "page.html", flag)
}

/// What Chromium prints for a file in the folder, or for an address.
pub fn visit(folder: &Folder, address: &str, flag: &str) -> String {
    let mut command = Command::new("chromium");
    command.args("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking".split(' '));
    // The window is taller than the page, as some of it goes to the browser's own bars.
    command
        .args("--disable-component-update --disable-sync --user-data-dir=profile --window-size=1920,1400".split(' '));
    command.args((folder.tool("id", "-u") == b"0\n").then_some("--no-sandbox"));
    let output = command
        .args(flag.split(' '))
        .arg(address)
        .current_dir(folder.path(""))
        .output()
        .expect("Chromium is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

pub fn picture(image: &Image) -> Picture {
    let rgba = |&pixel: &u32| u32::from_ne_bytes([channels(pixel)[0], channels(pixel)[1], channels(pixel)[2], 255]);
    Picture { width: image.width, pixels: image.pixels.iter().take(1920 * 1080).map(rgba).collect() }
}

fn distance_at_frame_30(source: &str) -> f64 {
    let folder = Folder::new();
    let script = format!(
        "code={};try{{u=Function('t',code)}}catch{{(0,eval)(`function u(t){{${{code}}\\n}}`)}}\
         frame=0;FPS=60;\
         for(let $n=0,$dweet=u;$n<=30;$n++){{time=frame&&frame/FPS+1e-6;frame++;try{{$dweet(time)}}catch{{}}}}",
        json!(source)
    );
    on_dwitter(&folder, &script, "--screenshot=browser.png");
    folder.write("a.js", source);
    let (ours, theirs) = (folder.render("a.js --frame 30 --size 1920x1080"), Image::open(&folder.path("browser.png")));
    assert!(theirs.count(|rgb| rgb != [255; 3]) > 0, "the browser drew nothing for {source}");
    picture(&ours).distance(&picture(&theirs))
}

#[test]
#[ignore = "needs Chromium"]
fn every_case_looks_as_it_does_in_chromium() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let cases = fs::read_dir(root.join("tests/dweets")).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> =
        cases.chain(["scripts/supernova.js", "hosts/dweet/src/effect/dweet.js"].map(|it| root.join(it))).collect();
    assert!(paths.len() > 25);
    let distances = paths.iter().map(|path| (path, distance_at_frame_30(&fs::read_to_string(path).unwrap())));
    assert_eq!(distances.filter(|(_, distance)| *distance > MATCH).collect::<Vec<_>>(), []);
}

const BACKGROUNDS: &[&str] = &[
    "background='linear-gradient(red,blue'",
    "background='linear-gradient(to top left,#000,#0f08 30%,40%,gold 0 70%,navy)'",
    "background='repeating-linear-gradient(.1turn,red 0 2in,#0000 5in)#0ff'",
    "background='radial-gradient(#fff,#000)'",
    "background='radial-gradient(circle closest-side at right 20% top 30%,red,tan,#000)'",
    "background='repeating-radial-gradient(40% 9% at 0 9in,red,blue 50%)'",
    "background='conic-gradient(from 1rad at 30%,red,lime 90deg,blue 50%,red)'",
    "background='repeating-conic-gradient(#000 0 25%,#fff 0 50%)0 0/25% 3in'",
    "background='radial-gradient(red,#0000 70%)center/50% 40%no-repeat,linear-gradient(90deg,#000,#0f0)'",
    "background='linear-gradient(red,blue)',s.backgroundSize='9% 300px',s.backgroundPosition='0 99px',s.backgroundRepeat='repeat-x'",
    "backgroundImage='radial-gradient(red,#00f8)',s.backgroundColor='#0f0',s.backgroundSize='700px 400px',s.backgroundRepeat='round'",
    "background='linear-gradient(red,blue),radial-gradient(#fff,#000)',s.backgroundBlendMode='difference'",
    "backgroundBlendMode='difference',s.background='linear-gradient(red,blue),conic-gradient(#fff,#000)#0f0'",
    "background='linear-gradient(red,blue)',s.background='linear-gradient(9,tan,red)',s.filter='invert(1)',c.height=700",
];

#[test]
#[ignore = "needs Chromium"]
fn css_backgrounds_look_as_they_do_in_chromium() {
    let distance = |style| distance_at_frame_30(&format!("if(!t)s=c.style,s.{style};x.fillRect(99,99,99,99)"));
    let distances = BACKGROUNDS.iter().map(|style| (style, distance(style)));
    assert_eq!(distances.filter(|(_, distance)| *distance > MATCH / 3.0).collect::<Vec<_>>(), []);
}

const COLORS: &str = "red|RED| tan |#f0|#f008|#12345|#11223344|rgb(1,2,3|rgb(1 2 3/50%|rgb(1,2 3)|rgb(300,-4,2.5)|\
    rgba(1,2,3,2)|rgb(10%,20%,30%)|rgb(10%,2,3)|hsl(0 99%50%|hsl(400,50%,50%|hsl(-40 50 50|hsl(0 99%40|hsl(1,50,50)|hsl(1rad 99%40%|\
    hsl(.3turn,99%,40%,.5|hsl(NaN,9%,9%)|hsl(1e2,1e2%,5e1%)|rgb(1,2,3))|rgb (1,2,3)|hwb(90 10%20%|transparent|bogus|";

const EXPRESSIONS: &[&str] = &[
    "[c.width=1e3+.9,c.width]",
    "[c.width=-5,c.width]",
    "[c.width='12',c.width,c.height=NaN,c.height]",
    "[c.width=1920,c.width|=960,c.width,c.height=99]",
    "[x.lineWidth=-1,x.lineWidth,x.lineWidth='3',x.lineWidth,x.lineWidth=0,x.lineWidth]",
    "[x.globalAlpha=2,x.globalAlpha,x.globalAlpha=.5,x.globalAlpha,c.width|=0,x.globalAlpha]",
    "[x.lineCap='ROUND',x.lineCap,x.lineCap='round',x.lineCap]",
    "[x.globalCompositeOperation='xor',x.globalCompositeOperation='no',x.globalCompositeOperation]",
    "[x.setLineDash([1,2,3]),x.getLineDash(),x.setLineDash([-1]),x.getLineDash()]",
    "x.fillRect(1,2,3)",
    "[''+S,''+x.arc]",
    "x.fill(undefined)",
    "x.stroke(undefined)",
    "x.arc(1,1,-1,0,1)",
    "x.getImageData(0,0,0,1)",
    "[x.reset(),x.scale(2,3),x.translate(1,NaN),x.translate(1,1),x.getTransform().e,x.getTransform().f]",
    "[x.reset(),x.rect(0,0,9,9),x.isPointInPath(4,4),x.isPointInPath(14,4)]",
    "[x.reset(),x.fillStyle='#f80',x.fillRect('1',[0],true,1),...x.getImageData(0,0,3,1).data]",
    "[c.width=700,c.height=100,...['x','top','width','height','right','bottom'].map(function(k){return c.getBoundingClientRect()[k]/c.clientWidth*99|0})]",
    "c.cloneNode().getBoundingClientRect().width",
    "[x.font='9in a',x.font,x.font='big',x.font]",
];

#[test]
#[ignore = "needs Chromium"]
fn colours_and_arguments_are_read_as_chromium_reads_them() {
    let colors =
        COLORS.split('|').map(|color| format!("(x.fillStyle='#010203',x.fillStyle={},x.fillStyle)", json!(color)));
    let expressions: Vec<String> = colors.chain(EXPRESSIONS.iter().map(|it| it.to_string())).collect();
    let values = format!(
        "{}.map(e=>{{try{{return e+' is '+eval(e)}}catch(r){{return e+' throws '+r.name}}}}).join('\\n')",
        json!(expressions)
    );
    let folder = Folder::new();
    let page = on_dwitter(&folder, &format!("document.documentElement.textContent={values}"), "--dump-dom");
    let theirs = page.split("<html>").nth(1).unwrap().split("</html>").next().unwrap();
    folder.write("a.js", format!("console.log({values})"));
    let ours = folder.try_render("a.js").ok().stdout;
    assert_eq!(ours.lines().count(), expressions.len());
    assert_eq!(theirs.lines().count(), expressions.len());
    assert_eq!(ours.lines().zip(theirs.lines()).filter(|(a, b)| a != b).collect::<Vec<_>>(), []);
}
