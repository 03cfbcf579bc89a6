//! Chooses vector instructions at run time.
#![allow(unsafe_code)]

use std::sync::LazyLock;

/// The tests set this, to see that the portable path gives the same bytes.
static IS_PORTABLE: LazyLock<bool> = LazyLock::new(|| std::env::var_os("ADIT_PORTABLE").is_some());

/// Runs `work`, compiled for the widest vectors that this processor has. Only what is inlined into it
/// gains, so it is marked `#[inline(always)]`. Rust never fuses a multiply with an add, so the results are the same.
#[inline(always)]
pub(crate) fn widest<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if !*IS_PORTABLE && is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has just said that it has AVX2.
        return unsafe { with_avx2(work) };
    }
    work()
}
