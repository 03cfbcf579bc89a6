//! Memory that two processes see.
//!
//! A section cannot grow, and nor can a file while it is mapped. So a section reserves the most that it could need, and
//! only the part in use is committed. No file is made.

use std::io;
use std::ops::{Deref, DerefMut};
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::UNIX_EPOCH;

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Memory::{
    CreateFileMappingW, FILE_MAP_WRITE, MEM_COMMIT, MEMORY_MAPPED_VIEW_ADDRESS, MapViewOfFile, OpenFileMappingW,
    PAGE_READWRITE, SEC_RESERVE, UnmapViewOfFile, VirtualAlloc,
};

use super::wide;

/// The bytes of the largest picture.
const RESERVED: u32 = 1 << 30;

pub struct SharedMemory {
    section: OwnedHandle,
    name: PathBuf,
}

impl SharedMemory {
    pub fn new() -> io::Result<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        // A runner may outlive its stage for a moment, and the stage's number be given to another.
        let time = UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        let name = format!(r"Local\adit-{}-{time}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let protection = PAGE_READWRITE | SEC_RESERVE;
        let wide = wide(&name);
        // SAFETY: the name ends in zero, and the handle is new.
        unsafe {
            Self::of(
                CreateFileMappingW(INVALID_HANDLE_VALUE, std::ptr::null(), protection, 0, RESERVED, wide.as_ptr()),
                name.as_ref(),
            )
        }
    }

    pub fn open(name: &Path) -> io::Result<Self> {
        let wide = wide(name);
        // SAFETY: the name ends in zero, and the handle is new.
        unsafe { Self::of(OpenFileMappingW(FILE_MAP_WRITE, 0, wide.as_ptr()), name) }
    }

    /// # Safety
    /// The handle is null, or has no other owner.
    unsafe fn of(section: HANDLE, name: &Path) -> io::Result<Self> {
        // SAFETY: the caller says so.
        let section =
            unsafe { HandleOrNull::from_raw_handle(section) }.try_into().map_err(|_| io::Error::last_os_error())?;
        Ok(Self { section, name: name.into() })
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Its first bytes, which are zeros where it has to grow. The two processes must take turns to write.
    pub fn view(&self, bytes: usize) -> io::Result<View> {
        // SAFETY: the section is open, and the system checks the size.
        let start = unsafe { MapViewOfFile(self.section.as_raw_handle(), FILE_MAP_WRITE, 0, 0, bytes) }.Value;
        if start.is_null() {
            return Err(io::Error::last_os_error());
        }
        let view = View { start: start.cast(), bytes };
        // SAFETY: these pages are the view's. Those that are committed already keep their contents.
        let committed = unsafe { VirtualAlloc(start, bytes, MEM_COMMIT, PAGE_READWRITE) };
        if committed.is_null() { Err(io::Error::last_os_error()) } else { Ok(view) }
    }
}

pub struct View {
    start: *mut u8,
    bytes: usize,
}

// SAFETY: it is plain memory, which is lent out by Rust's rules.
unsafe impl Send for View {}
// SAFETY: likewise.
unsafe impl Sync for View {}

impl Deref for View {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: so many bytes are mapped and committed, until this is dropped.
        unsafe { std::slice::from_raw_parts(self.start, self.bytes) }
    }
}

impl DerefMut for View {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as for reading.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.bytes) }
    }
}

impl Drop for View {
    fn drop(&mut self) {
        // SAFETY: nothing borrows it any more.
        unsafe { UnmapViewOfFile(MEMORY_MAPPED_VIEW_ADDRESS { Value: self.start.cast() }) };
    }
}
