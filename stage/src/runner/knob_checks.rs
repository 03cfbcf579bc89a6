//! Finds the knobs that the user has set, and that the effect does not have.

use adit_engine::error::{Error, suggest};
use adit_engine::files::FileRequest;

use super::handle::Runner;
use crate::knob_file::knob_file;

impl Runner {
    /// The error of turning a knob that the effect has not declared.
    pub(crate) fn lacks_knob(&self, name: &str) -> Option<Error> {
        let known = || self.knobs.iter().map(|knob| &knob.name);
        known()
            .all(|known| known != name)
            .then(|| self.error(format!("there is no parameter '{name}'{}", suggest(name, known()))))
    }

    /// A warning for each name in the knob file that the effect has not declared, and seems never to.
    pub(crate) fn unknown_saved_knobs(&self) -> Vec<Error> {
        let known = || self.knobs.iter().map(|knob| &knob.name);
        // A script may well hold "Speed" as a label, beside its knob "speed".
        let may_come = |name: &str| self.mentions(name) && !known().any(|known| known.eq_ignore_ascii_case(name));
        let is_unknown = |name: &&String| known().all(|known| known != *name) && !may_come(name);
        let warning = |name: &String| {
            Error::new(format!("the effect has not asked for a parameter '{name}'{}", suggest(name, known())))
                .in_file(knob_file(&self.launch.spec).display())
        };
        self.launch.saved_knob_values.keys().filter(is_unknown).map(warning).collect()
    }

    /// Whether a script holds this name as a string, and so may declare it in a later frame.
    pub(crate) fn mentions(&self, name: &str) -> bool {
        let scripts = self.files_read.iter().filter(|(wanted, _)| !matches!(wanted, FileRequest::Library(_)));
        let mut texts =
            scripts.filter_map(|(_, contents)| Some(encoding_rs::UTF_8.decode(contents.as_ref().ok()?.as_deref()?).0));
        texts.any(|text| ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{name}{quote}"))))
    }
}
