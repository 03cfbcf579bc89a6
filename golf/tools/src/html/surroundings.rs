//! The code that a page runs before a script, and after it.

use crate::minify::Needs;

/// As much of JS1k's shim as the script uses: a canvas that fills the window, its context, the body and the document.
pub(super) fn shim(needs: &Needs) -> String {
    let if_used = |name, code| if needs.shim_names.contains(&name) { code } else { "" };
    let mut code = [if_used("d", "d=document;"), if_used("b", "b=document.body;")].concat();
    if needs.shim_names.iter().any(|name| ["a", "c"].contains(name)) {
        code += &format!(
            "document.body.innerHTML=\"<canvas style=position:fixed;top:0;left:0>\";\
             with({}document.body.firstChild)width=innerWidth,height=innerHeight{};",
            if_used("a", "a="),
            if_used("c", ",c=getContext(\"2d\")"),
        );
    }
    // The directive must come first, and allows neither `with` nor new globals.
    if needs.is_strict { format!("\"use strict\";(0,eval)('{code}');") } else { code }
}

/// The page has loaded before the script starts. So the events that it waits for are sent again.
pub(super) fn late_events(needs: &Needs) -> String {
    let content_loaded = "\n;document.dispatchEvent(new Event(\"DOMContentLoaded\",{bubbles:!0}))";
    let load = "\n;dispatchEvent(new Event(\"load\"))";
    [if needs.content_loaded { content_loaded } else { "" }, if needs.load { load } else { "" }].concat()
}
