//! A file that another process can open, and that does not outlive its maker.

use std::fs::File;
use std::io;
use std::path::PathBuf;

pub struct MemoryFile {
    pub file: File,
    pub path: PathBuf,
    #[cfg(not(target_os = "linux"))]
    _removal: tempfile::TempPath,
}

impl MemoryFile {
    #[cfg(target_os = "linux")]
    pub fn new() -> io::Result<Self> {
        use std::os::fd::AsRawFd;
        let file = File::from(rustix::fs::memfd_create("adit", rustix::fs::MemfdFlags::CLOEXEC)?);
        Ok(Self { path: format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd()).into(), file })
    }

    #[cfg(not(target_os = "linux"))]
    pub fn new() -> io::Result<Self> {
        let (file, path) = tempfile::NamedTempFile::new()?.into_parts();
        Ok(Self { file, path: path.to_path_buf(), _removal: path })
    }
}
