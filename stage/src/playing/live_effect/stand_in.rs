//! While the running version is late with a frame, an older one draws in its place.
//!
//! Only the time limit tells a hang from a slow frame, and a hall should not wait for that. So the running version is
//! kept: if its frame comes, it goes on, and if it fails, the stand-in stays.

use super::LiveEffect;
use crate::playing::log::Log;

impl LiveEffect {
    pub(super) fn poll_stand_in(&mut self, log: &mut Log) {
        // A guest gives way to all others, and so is often late through no fault of its own.
        let is_overdue = self.running.as_ref().is_some_and(|it| it.is_overdue()) && !self.launch.spec.is_guest;
        if !is_overdue {
            if self.running.is_some() {
                self.history.cancel_fallback();
            }
            return;
        }
        let Some(mut stand_in) = self.stand_in.take() else {
            if let Some((stand_in, drawn)) = self.history.stand_in(&self.launch, &self.inputs, &self.handover, log) {
                self.take_inputs();
                self.stand_in = Some(stand_in);
                self.show(drawn);
            }
            return;
        };
        match stand_in.version.listen(|| self.take_inputs(), log) {
            Ok(Some(drawn)) => self.show(drawn),
            Ok(None) if stand_in.version.is_overdue() && self.history.has_untried() => return,
            Ok(None) => {}
            Err(_) => return,
        }
        if self.wants_frame && !self.has_ended() && stand_in.version.runner.drawing_for().is_none() {
            stand_in.version.runner.request(self.take_inputs(), false);
        }
        self.stand_in = Some(stand_in);
    }
}
