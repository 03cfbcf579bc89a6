//! Rocket's two kinds of file are read or refused, and a track that is read can be played and saved.
#![no_main]

#[allow(dead_code)]
#[path = "../../engine/src/effect/tracks"]
mod rocket {
    pub mod files;
    pub mod track;
}

use rocket::files::{read_track, read_xml, track_bytes};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let sheet = read_xml(&String::from_utf8_lossy(bytes)).ok();
    let binary = read_track(bytes).ok();
    for track in binary.iter().chain(sheet.as_ref().and_then(|sheet| sheet.track("a"))) {
        std::hint::black_box([-1e12, 0.5, 9.0, 1e12, f64::NAN].map(|row| track.value(row)));
        let saved = track_bytes(track);
        assert_eq!(read_track(&saved).map(|again| track_bytes(&again)), Ok(saved));
    }
});
