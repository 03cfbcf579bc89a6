//! The globals that a browser has before a program runs.

/// JS1k's variables. The page on which a result is tried has them too.
pub(in crate::minify) const SHIM: [&str; 4] = ["a", "b", "c", "d"];
pub(super) const GLOBAL_OBJECTS: [&str; 6] = ["window", "self", "top", "parent", "frames", "globalThis"];
/// Reading one of these cannot fail.
pub(super) const ALWAYS_THERE: [&str; 8] = ["Math", "Array", "Object", "String", "Number", "Date", "JSON", "NaN"];

/// Those that start with a small letter, other than handlers and names with a maker's prefix.
const MEMBERS: &str = "addEventListener alert atob blur btoa caches cancelAnimationFrame cancelIdleCallback \
    captureEvents chrome clearInterval clearTimeout clientInformation close closed confirm console constructor \
    cookieStore crashReport createImageBitmap credentialless crossOriginIsolated crypto customElements decodeURI \
    decodeURIComponent devicePixelRatio dispatchEvent document documentPictureInPicture encodeURI encodeURIComponent \
    escape eval event external fence fetch fetchLater find focus frameElement frames fullScreen getComputedStyle \
    getScreenDetails getSelection globalThis hasOwnProperty history indexedDB innerHeight innerWidth isFinite isNaN \
    isPrototypeOf isSecureContext launchQueue length localStorage location locationbar matchMedia menubar moveBy \
    moveTo name navigation navigator offscreenBuffering open opener orientation origin originAgentCluster outerHeight \
    outerWidth pageXOffset pageYOffset parent parseFloat parseInt performance personalbar postMessage print prompt \
    propertyIsEnumerable queryLocalFonts queueMicrotask releaseEvents removeEventListener reportError \
    requestAnimationFrame requestIdleCallback requestResize resizeBy resizeTo scheduler screen screenLeft screenTop \
    screenX screenY scroll scrollBy scrollTo scrollX scrollY scrollbars self sessionStorage setInterval setTimeout \
    showDirectoryPicker showOpenFilePicker showSaveFilePicker speechSynthesis status statusbar stop structuredClone \
    styleMedia toLocaleString toString toolbar top trustedTypes undefined unescape valueOf viewport visualViewport \
    when window Infinity NaN";

pub(in crate::minify) fn is_handler(name: &str) -> bool {
    name.len() >= "oncut".len() && name.starts_with("on") && name.bytes().all(|byte| byte.is_ascii_lowercase())
}

pub(super) fn is_member(name: &str) -> bool {
    let has_prefix = ["webkit", "moz", "__"].iter().any(|prefix| name.starts_with(prefix));
    has_prefix || SHIM.contains(&name) || name.len() > 2 && MEMBERS.split(' ').any(|member| member == name)
}

/// Browsers have a thousand classes, and more each year.
pub(super) fn may_be_class(name: &str) -> bool {
    name.len() > 2 && name.starts_with(|first: char| first.is_ascii_uppercase()) && !name.contains('_')
}
