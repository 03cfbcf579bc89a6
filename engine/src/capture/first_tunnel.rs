//! Asks a script what tunnel it draws.

use super::span::{Job, Observer};
use crate::effect::{Problem, TunnelRanges};
use crate::runner::Remark;

struct Silent;

impl Observer for Silent {
    fn remark(&mut self, _: Remark) {}
    fn progress(&mut self, _: u64, _: u64) {}
}

pub fn first_tunnel(job: &Job) -> Result<TunnelRanges, Problem> {
    let mut take = job.load(&mut Silent)?;
    take.request(0);
    take.wait(0, &mut Silent)?;
    take.runner.tunnel.ok_or_else(|| Problem::new("its first frame draws no tunnel").in_file(&job.launch.spec.name))
}
