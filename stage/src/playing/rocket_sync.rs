//! Keeps the stage and a Rocket editor in step.

use std::net::{Ipv4Addr, SocketAddr};

use adit_engine::effect::tracks::{files, names};
use adit_engine::error::Error;

use super::background_writes::BackgroundWrites;
use super::live_effect::LiveEffect;
use super::log::Log;
use crate::rocket_link::{Event, Link};
use crate::saving::save;

const USUAL_PORT: u16 = 1338;
/// In seconds. A row's time, turned back into a row, must not fall short of it.
const MARGIN: f64 = 1e-9;

pub(super) struct RocketSync {
    editor: SocketAddr,
    is_named: bool,
    link: Option<Link>,
    has_ignored: bool,
}

impl RocketSync {
    pub fn new(named: Option<SocketAddr>) -> Self {
        let editor = named.unwrap_or((Ipv4Addr::LOCALHOST, USUAL_PORT).into());
        Self { editor, is_named: named.is_some(), link: None, has_ignored: false }
    }

    pub fn update(
        &mut self,
        effect: &mut LiveEffect,
        paused: &mut bool,
        background_writes: &mut BackgroundWrites,
        log: &mut Log,
    ) {
        // An editor takes one demo and pauses it, so an effect that has no use for it leaves it alone.
        let Some(runner) = effect.runner().filter(|_| self.is_named || effect.timing.expects_editor) else { return };
        let link = self.link.get_or_insert_with(|| Link::new(self.editor));
        let editor = self.editor;
        let wanted = runner.tracks.clone();
        let link_error = |why| Error::new(format!("the Rocket editor at {editor}: {why}"));
        for event in link.take_events() {
            match event {
                Event::Seek { row } => effect.seek_to(effect.time_of_track_row(row.into()) + MARGIN),
                Event::Pause(is_paused) => *paused = is_paused,
                Event::Save => {
                    let tracks = link.tracks.clone();
                    let base = effect.timing.track_base.display().to_string();
                    background_writes.start(move || {
                        for (path, track) in
                            tracks.iter().map(|(name, track)| (base.clone() + &names::suffix(name), track))
                        {
                            let saved = save(path.as_ref(), &files::track_bytes(track));
                            saved.map_err(|error| Error::new(format!("cannot write: {error}")).in_file(path))?;
                        }
                        Ok(format!("{base}_*.track"))
                    });
                }
                Event::Redraw => {}
                Event::Connected => log.notice(format!("connected to the Rocket editor at {editor}")),
                Event::Lost(why) => log.warning(&link_error(why)),
                Event::Ignored(why) if !std::mem::replace(&mut self.has_ignored, true) => log.warning(&link_error(why)),
                Event::Ignored(_) => {}
            }
        }
        link.request(&wanted);
        effect.set_tracks(&link.tracks);
        // The editor moves its cursor to any row that it is sent.
        if !*paused {
            link.show_row(effect.track_row().floor().max(0.0) as i32);
        }
    }
}
