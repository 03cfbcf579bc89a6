//! The HTML before the stream.
//!
//! The shortest stub fetches its own page, which a browser does not allow to a file. So a page for a file reads the
//! stream as the text of an `<svg>`, where it does not show. That needs one character for each byte, which the charset
//! `x-user-defined` gives; an XML declaration can name that one, and a `<meta>` cannot. A server's charset overrules
//! both. A page for anywhere then finds that its text does not inflate, and fetches that text again.

use super::encoding::Encoding;
use crate::minify::Needs;

pub(super) const TEXT_START: &str = "<?xml encoding=\"x-user-defined\"><svg onload=\"";
pub(super) const FETCH_START: &str = "<body onload=\"";
pub(super) const END: &str = ")\">";
/// Either keeps a fetched stream from being read as HTML. A comment is shorter, but a stream may end it.
pub(super) const COVERS: [&str; 2] = ["<!--", "<plaintext hidden>"];
const INFLATE: &str = ".pipeThrough(new DecompressionStream(`deflate-raw`))";

/// Where a page must work.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Anywhere,
    /// Also from a server that names no charset.
    File,
    Server,
}

pub(super) struct Stub<'a> {
    pub place: Place,
    pub needs: &'a Needs,
}

/// A text that holds its own length.
fn with_own_length(text: impl Fn(usize) -> String) -> String {
    const AS_MANY_DIGITS: usize = 100;
    text(text(AS_MANY_DIGITS).len())
}

fn would_end_comment(stream: &[u8]) -> bool {
    let has = |end: &[u8]| stream.windows(end.len()).any(|part| part == end);
    stream.starts_with(b">") || stream.starts_with(b"->") || has(b"-->") || has(b"--!>")
}

impl Stub<'_> {
    pub fn page(&self, stream: &[u8]) -> Vec<u8> {
        let run = match self.needs.own_script {
            true => "c=>document.head.appendChild(document.createElement`script`).text=c",
            false => "eval",
        };
        if self.place == Place::Server {
            let cover = COVERS[usize::from(would_end_comment(stream))];
            // A second `load` must not start the stub again.
            let once = if self.needs.load { "onload=0" } else { "" };
            let stub = with_own_length(|length| {
                format!(
                    "{FETCH_START}fetch``.then(async c=>new Response((await c.blob()).slice({length}).stream(){INFLATE})\
                     .text({once})).then({run}{END}{cover}"
                )
            });
            return [stub.as_bytes(), stream].concat();
        }
        let encoding = Encoding::shortest_for(stream);
        let bytes = format!("Uint8Array.from(textContent,c=>c.charCodeAt(){})", encoding.arithmetic());
        let code = format!("new Response(new Response({bytes}).body{INFLATE}).text(this.remove())");
        let stub = with_own_length(|length| match self.place {
            Place::Anywhere => format!(
                "{TEXT_START}(f=>f().catch(async c=>f(innerHTML=new TextDecoder(`x-user-defined`)\
                 .decode(await(await fetch``).bytes()).slice({length}))))(c=>{code}).then({run}{END}"
            ),
            _ => format!("{TEXT_START}{code}.then({run}{END}"),
        });
        [stub.into_bytes(), encoding.encode(stream)].concat()
    }
}
