//! Reads a module with xmrs, and mends the order of its rows where that differs from the trackers'.

use std::collections::HashSet;

use xmrs::core::daw::timeline::TimelineEntry;
use xmrs::prelude::Module;
use xmrs::tracker::import::amiga::amiga_module::AmigaModule;
use xmrs::tracker::import::bin_reader::ImportError;
use xmrs::tracker::import::it::it_module::ItModule;
use xmrs::tracker::import::raw::{PatternSlot, RawModule};
use xmrs::tracker::import::s3m::s3m_module::S3mModule;
use xmrs::tracker::import::xm::xmmodule::XmModule;

use super::{ModuleFile, ModuleFormat};

/// `+++` in the list of orders, which is passed over.
const SEPARATOR: u8 = 254;
const NO_SUCH_PATTERN: u8 = 253;

/// Only its first song is left in it. The error is the cause.
pub(super) fn load(ModuleFile { format, mut bytes }: ModuleFile) -> Result<Module, &'static str> {
    keep_separators(format, &mut bytes);
    let loaded = match format {
        ModuleFormat::Mod => AmigaModule::load(&bytes).map(|raw| mended(raw.to_module(), &raw, format)),
        ModuleFormat::Xm => XmModule::load(&bytes).map(|raw| mended(raw.to_module(), &raw, format)),
        ModuleFormat::S3m => S3mModule::load(&bytes).map(|raw| mended(raw.to_module(), &raw, format)),
        ModuleFormat::It => ItModule::load(&bytes).map(|raw| mended(raw.to_module(), &raw, format)),
    };
    loaded.map_err(|error| match error {
        ImportError::UnexpectedEof => "it ends before all that its header promises",
        ImportError::InvalidMagic(_) => "a part of it is not where its header says",
        ImportError::OutOfRange(_) => "it holds a size or a count that the format does not allow",
        ImportError::Other(_) => "its header does not fit what follows",
    })
}

/// xmrs takes separators out of the list, and so jumps to the wrong order. A missing pattern it passes over.
fn keep_separators(format: ModuleFormat, bytes: &mut [u8]) {
    const ORDER_COUNT: usize = 0x20;
    let first = match format {
        ModuleFormat::S3m => 0x60,
        ModuleFormat::It => 0xc0,
        ModuleFormat::Mod | ModuleFormat::Xm => return,
    };
    let Some(&[low, high]) = bytes.get(ORDER_COUNT..ORDER_COUNT + 2) else { return };
    let orders = bytes.iter_mut().skip(first).take(u16::from_le_bytes([low, high]).into());
    orders.filter(|order| **order == SEPARATOR).for_each(|order| *order = NO_SUCH_PATTERN);
}

/// A jump and a break on one row name an order and a row in it. xmrs goes to row 0, so the rows between are left out.
fn mended(mut module: Module, raw: &impl RawModule, format: ModuleFormat) -> Module {
    let cells = |entry: &TimelineEntry| raw.raw_pattern(entry.pattern_idx as usize)?.get(entry.row_idx as usize);
    let entries = &mut module.timeline_map.entries;
    entries.retain(|entry| entry.song == 0);
    let mut skipped = HashSet::new();
    for (index, entry) in entries.iter().enumerate() {
        let Some(row) = cells(entry).and_then(|cells| row_after_jump(cells, format)) else { continue };
        let next = &entries[index + 1..];
        let count = next.iter().take_while(|it| it.order_idx == next[0].order_idx && it.row_idx < row).count();
        if next.get(count).is_some_and(|it| it.order_idx == next[0].order_idx && it.row_idx == row) {
            skipped.extend(next[..count].iter().map(|it| it.tick));
        }
    }
    entries.retain(|entry| !skipped.contains(&entry.tick));
    module
}

fn row_after_jump(cells: &[PatternSlot], format: ModuleFormat) -> Option<u32> {
    let is_protracker_like = matches!(format, ModuleFormat::Mod | ModuleFormat::Xm);
    let (jump, pattern_break) = if is_protracker_like { (0xb, 0xd) } else { (2, 3) };
    let jump_at = cells.iter().rposition(|cell| cell.effect_type == jump)?;
    // In these, a jump undoes a break to its left.
    let cells = if is_protracker_like { &cells[jump_at..] } else { cells };
    let row = u32::from(cells.iter().rfind(|cell| cell.effect_type == pattern_break)?.effect_parameter);
    Some(if format == ModuleFormat::It { row } else { row / 16 * 10 + row % 16 })
}
