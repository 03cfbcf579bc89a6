//! Keeps the stage and a Rocket editor in step.

use std::net::SocketAddr;

use super::act::Act;
use super::errands::Errands;
use super::log::Log;
use crate::effect::Problem;
use crate::rocket::{Link, Order, files};
use crate::saving::save;

/// In seconds. A row's time, turned back into a row, must not fall short of it.
const MARGIN: f64 = 1e-9;

pub(super) struct Sync {
    editor: SocketAddr,
    link: Option<Link>,
    has_refused: bool,
}

impl Sync {
    pub fn new(editor: SocketAddr) -> Self {
        Self { editor, link: None, has_refused: false }
    }

    pub fn update(&mut self, act: &mut Act, paused: &mut bool, errands: &mut Errands, log: &mut Log) {
        let Some(names) = act.runner().map(|runner| &runner.tracks).filter(|names| !names.is_empty()) else { return };
        let (link, editor) = (self.link.get_or_insert_with(|| Link::new(self.editor)), self.editor);
        let names = names.clone();
        let trouble = |why| Problem::new(format!("the Rocket editor at {editor}: {why}"));
        for order in link.take_orders() {
            match order {
                Order::Seek { row } => act.seek_to(act.timing.rows.time(row.into()) + MARGIN),
                Order::Pause(is_paused) => *paused = is_paused,
                Order::Save => {
                    let (tracks, base) = (link.tracks.clone(), act.timing.track_base.display().to_string());
                    errands.start(move || {
                        for (path, track) in
                            tracks.iter().map(|(name, track)| (base.clone() + &files::suffix(name), track))
                        {
                            let saved = save(path.as_ref(), &files::track_bytes(track));
                            saved.map_err(|error| Problem::new(format!("cannot write: {error}")).in_file(path))?;
                        }
                        Ok(format!("{base}_*.track"))
                    });
                }
                Order::Redraw => {}
                Order::Connected => log.notice(format!("connected to the Rocket editor at {editor}")),
                Order::Lost(why) => log.warning(&trouble(why)),
                Order::Refused(why) if !std::mem::replace(&mut self.has_refused, true) => log.warning(&trouble(why)),
                Order::Refused(_) => {}
            }
        }
        link.request(&names);
        act.set_tracks(&link.tracks);
        link.show_row(act.timing.rows.count(act.time()).floor().max(0.0) as i32);
    }
}
