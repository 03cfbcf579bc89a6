//! Keeps the stage and a Rocket editor in step.

use std::net::{Ipv4Addr, SocketAddr};

use super::act::Act;
use super::errands::Errands;
use super::log::Log;
use crate::effect::Problem;
use crate::rocket::{Link, Order, files, names};
use crate::saving::save;

const USUAL_PORT: u16 = 1338;
/// In seconds. A row's time, turned back into a row, must not fall short of it.
const MARGIN: f64 = 1e-9;

pub(super) struct Sync {
    editor: SocketAddr,
    is_named: bool,
    link: Option<Link>,
    has_refused: bool,
}

impl Sync {
    pub fn new(named: Option<SocketAddr>) -> Self {
        let editor = named.unwrap_or((Ipv4Addr::LOCALHOST, USUAL_PORT).into());
        Self { editor, is_named: named.is_some(), link: None, has_refused: false }
    }

    pub fn update(&mut self, act: &mut Act, paused: &mut bool, errands: &mut Errands, log: &mut Log) {
        // An editor takes one demo and pauses it, so an effect that has no use for it leaves it alone.
        let Some(runner) = act.runner().filter(|_| self.is_named || act.timing.expects_editor) else { return };
        let (link, editor) = (self.link.get_or_insert_with(|| Link::new(self.editor)), self.editor);
        let wanted = runner.tracks.clone();
        let trouble = |why| Problem::new(format!("the Rocket editor at {editor}: {why}"));
        for order in link.take_orders() {
            match order {
                Order::Seek { row } => act.seek_to(act.timing.rows.time(row.into()) + MARGIN),
                Order::Pause(is_paused) => *paused = is_paused,
                Order::Save => {
                    let (tracks, base) = (link.tracks.clone(), act.timing.track_base.display().to_string());
                    errands.start(move || {
                        for (path, track) in
                            tracks.iter().map(|(name, track)| (base.clone() + &names::suffix(name), track))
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
        link.request(&wanted);
        act.set_tracks(&link.tracks);
        // The editor moves its cursor to any row that it is sent.
        if !*paused {
            link.show_row(act.timing.rows.count(act.time()).floor().max(0.0) as i32);
        }
    }
}
