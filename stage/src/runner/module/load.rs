//! Reads a module with xmrs.

use xmrs::prelude::Module;
use xmrs::tracker::import::amiga::amiga_module::AmigaModule;
use xmrs::tracker::import::bin_reader::ImportError;
use xmrs::tracker::import::it::it_module::ItModule;
use xmrs::tracker::import::raw::RawModule;
use xmrs::tracker::import::s3m::s3m_module::S3mModule;
use xmrs::tracker::import::xm::xmmodule::XmModule;

use super::prepare::prepare;
use super::{ModuleFile, ModuleFormat, flow, tuning};

/// The error is the cause.
pub(super) fn load(ModuleFile { format, mut bytes }: ModuleFile) -> Result<Module, &'static str> {
    prepare(format, &mut bytes);
    let loaded = match format {
        ModuleFormat::Mod => AmigaModule::load(&bytes).map(|raw| mended(raw.to_module(), &raw, format, &bytes)),
        ModuleFormat::Xm => XmModule::load(&bytes).map(|raw| mended(raw.to_module(), &raw, format, &bytes)),
        ModuleFormat::S3m => S3mModule::load(&bytes).map(|raw| mended(raw.to_module(), &raw, format, &bytes)),
        ModuleFormat::It => ItModule::load(&bytes).map(|raw| mended(raw.to_module(), &raw, format, &bytes)),
    };
    loaded.map_err(|error| match error {
        ImportError::UnexpectedEof => "it ends before all that its header promises",
        ImportError::InvalidMagic(_) => "a part of it is not where its header says",
        ImportError::OutOfRange(_) => "it holds a size or a count that the format does not allow",
        ImportError::Other(_) => "its header does not fit what follows",
    })
}

fn mended(mut module: Module, raw: &impl RawModule, format: ModuleFormat, file: &[u8]) -> Module {
    flow::mend(&mut module, raw, format);
    match format {
        ModuleFormat::Mod => tuning::mend_mod(&mut module, raw),
        ModuleFormat::S3m => tuning::mend_s3m(&mut module, raw),
        ModuleFormat::It => tuning::mend_it(&mut module, raw, file),
        ModuleFormat::Xm => {}
    }
    module
}
