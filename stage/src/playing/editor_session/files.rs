//! The files that the editor has open, and moving between them. It offers those that the effect has read.

use std::path::PathBuf;

use adit_engine::error::Error;
use adit_engine::files::{FileRequest, has_ending};

use super::EditorSession;
use crate::disk::Disk;
use crate::editor::{Document, Editor};
use crate::playing::live_effect::LiveEffect;
use crate::playing::log::Log;
use crate::playing::options::Editing;

pub(super) struct OpenFile {
    /// How the effect asks for it.
    pub request: FileRequest,
    pub document: Document,
    pub editor: Editor,
    /// The one that the effect has.
    pub run_revision: Option<u64>,
}

impl OpenFile {
    pub fn open(request: FileRequest, settings: &Editing) -> Result<Self, Error> {
        let new_editor = |text| Editor::new(text, settings.format.language, settings.words.clone());
        let (document, editor) = Document::open(&request.path(&Disk), settings.format.template, new_editor)?;
        Ok(Self { request, document, editor, run_revision: Some(0) })
    }
}

impl EditorSession {
    /// In order of their paths, after the effect's own.
    fn offered(&self, effect: &LiveEffect) -> Vec<(PathBuf, FileRequest)> {
        let requests =
            self.files.iter().map(|file| &file.request).chain(effect.files().filter(|file| file.is_source()));
        let mut offered: Vec<_> = requests.map(|request| (request.path(&Disk), request.clone())).collect();
        offered.retain(|(path, _)| *path == self.settings.path || has_ending(path, self.settings.format.ending));
        offered.sort_by_key(|(path, _)| (*path != self.settings.path, path.clone()));
        offered.dedup_by(|(path, _), (other, _)| path == other);
        offered
    }

    fn show_file(&mut self, request: FileRequest) -> Result<(), Error> {
        let zoom = self.files[self.current].editor.zoom;
        let index = self.files.iter().position(|file| file.request == request).unwrap_or(self.files.len());
        if index == self.files.len() {
            self.files.push(OpenFile::open(request, &self.settings)?);
        }
        self.files[index].editor.zoom = zoom;
        self.current = index;
        self.has_keyboard = true;
        self.is_hidden = false;
        Ok(())
    }

    /// The one in sight, and the others that have changed.
    pub(super) fn save_all(&mut self) {
        for (index, OpenFile { document, editor, .. }) in self.files.iter_mut().enumerate() {
            if index == self.current || !document.is_saved(editor) {
                document.save(editor);
            }
        }
    }

    /// So that the effect is as it was left.
    pub(super) fn open_files_with_unsaved_text(&mut self, effect: &LiveEffect, log: &mut Log) {
        for request in effect.files().filter(|request| matches!(request, FileRequest::Under { .. })) {
            let is_new = !self.looked_at.contains(request) && self.looked_at.insert(request.clone());
            if is_new
                && self.files.iter().all(|file| file.request != *request)
                && Document::has_unsaved(&request.path(&Disk))
            {
                self.files
                    .extend(OpenFile::open(request.clone(), &self.settings).inspect_err(|error| log.warning(error)));
            }
        }
    }

    pub(super) fn go_to_next_file(&mut self, effect: &LiveEffect) -> Result<(), Error> {
        let mut offered = self.offered(effect);
        if offered.len() < 2 {
            return Err(Error::new("this effect has read no other file of code"));
        }
        let place = offered.iter().position(|(path, _)| *path == self.files[self.current].document.path);
        let next = place.map_or(0, |place| (place + 1) % offered.len());
        self.show_file(offered.swap_remove(next).1)
    }

    pub(super) fn go_to_error(&mut self, effect: &LiveEffect, error: Option<&Error>) -> Result<(), Error> {
        let Some(Error { file, line, .. }) = error.or(effect.warning()) else { return Ok(()) };
        let found = self.offered(effect).into_iter().find(|(path, _)| path.to_str() == file.as_deref());
        self.show_file(found.ok_or_else(|| Error::new("that error is in no file that the editor can open"))?.1)?;
        line.iter().for_each(|&line| self.files[self.current].editor.move_caret([1, line]));
        Ok(())
    }
}
