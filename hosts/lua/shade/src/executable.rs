//! Maps the kernels' machine code, and calls it. The memory is never writable and executable at once.
#![allow(unsafe_code)]

use memmap2::{Mmap, MmapMut};

use crate::kernels::Kernel;
use crate::machine::{Aligned, Mask};

#[cfg(target_arch = "x86_64")]
type Function = unsafe extern "sysv64" fn(*mut Aligned, *mut Mask, u32);
#[cfg(not(target_arch = "x86_64"))]
type Function = unsafe extern "C" fn(*mut Aligned, *mut Mask, u32);

pub(crate) struct Executable {
    code: Mmap,
    /// How many columns and masks the code may touch.
    counts: [usize; 2],
}

impl Executable {
    /// The code must be what `kernels` has written, for a program with so many columns and masks.
    pub fn new(code: &[u8], counts: [usize; 2]) -> Option<Self> {
        let mut memory = MmapMut::map_anon(code.len()).ok()?;
        memory.copy_from_slice(code);
        Some(Self { code: memory.make_exec().ok()?, counts })
    }

    /// Runs one of its kernels on each group of eight lanes whose bit is set.
    #[inline(always)]
    pub fn run(&self, kernel: Kernel, columns: &mut [Aligned], masks: &mut [Mask], groups: u16) {
        if groups != 0 && [columns.len(), masks.len()] == self.counts {
            // SAFETY: a kernel is a function of this type, in instructions that this processor was found to have. It
            // touches only the groups named, of which a column has 16, in the program's columns and masks.
            unsafe {
                let function = std::mem::transmute::<*const u8, Function>(self.code[kernel.entry..].as_ptr());
                function(columns.as_mut_ptr(), masks.as_mut_ptr(), groups.into());
            }
        }
    }
}
