//! `pack --tic`.

use std::path::Path;
use std::time::Duration;

use adit_golf_tools::{CartPacker, Diff, RATE, Stored};
use adit_tic::Code;
use anyhow::Result;
use serde_json::Value;

use super::diff::add_what_was_compared;
use super::lua_file::LuaFile;
use super::pack::code_report;
use crate::allowance::Allowance;
use crate::options::Options;
use crate::report::{self, Progress};

/// The file, and the fields of `--json`.
pub(super) fn packed(path: &Path, allowance: Allowance, time: Duration, json: bool) -> Result<(Vec<u8>, Value)> {
    let diff = Diff::default();
    let file = LuaFile::open(path, &Options::of_lua(allowance, true), (diff.frames / RATE) as f64)?;
    let Some(cart) = &file.cart else { anyhow::bail!("{} is no cart", path.display()) };
    let write = |code: Stored, keeps: &dyn Fn(&str) -> bool| match code {
        Stored::Plain(bytes) => cart.file(Code::Plain(bytes), keeps),
        Stored::Deflated(bytes) => cart.file(Code::Deflated(bytes), keeps),
    };
    let packed = CartPacker { diff, time, write: &write }.run(file.program(), &cart.code, &mut Progress::new(json))?;

    if let Some(why) = &packed.note {
        report::remark(format!("the code is packed as it stands: {why}"));
    }
    let (left_out, kept): (Vec<_>, Vec<_>) =
        cart.own_sections().into_iter().partition(|tag| packed.left_out.contains(tag));
    for (tags, fate) in [(&left_out, "is left out, since the code cannot use it"), (&kept, "is kept")] {
        if !tags.is_empty() {
            report::remark(format!("the data in {} {fate}", tags.join(", ")));
        }
    }
    report::remark(format!(
        "from {} bytes of code to a cart of {}; {}",
        cart.code.len(),
        packed.file.len(),
        packed.agreement
    ));
    let mut fields = code_report(&String::from_utf8_lossy(&packed.code));
    fields["bytes"] = packed.file.len().into();
    fields["left_out"] = left_out.into();
    add_what_was_compared(&mut fields, &packed.agreement);
    Ok((packed.file, fields))
}
