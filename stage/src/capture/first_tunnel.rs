//! Asks a script what tunnel it draws.

use adit_engine::effect::TunnelRanges;
use adit_engine::error::Error;

use super::job::{Job, Observer};
use crate::runner::Message;

struct Silent;

impl Observer for Silent {
    fn message(&mut self, _: Message) {}
    fn progress(&mut self, _: u64, _: u64) {}
}

pub fn first_tunnel(job: &Job) -> Result<TunnelRanges, Error> {
    let mut loaded = job.load(&mut Silent)?;
    loaded.request(0);
    loaded.wait(0, &mut Silent)?;
    loaded.runner.tunnel.ok_or_else(|| Error::new("its first frame draws no tunnel").in_file(&job.launch.spec.name))
}
