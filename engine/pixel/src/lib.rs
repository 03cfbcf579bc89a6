//! The pixel that the engine and the dweet host share. It is a crate of its own so that adit-golf, which runs dweets,
//! does not build the engine. It has no public API.
#![doc(hidden)]

/// Premultiplied RGBA8, with red in the lowest byte and alpha in the highest.
pub type Pixel = u32;

/// Red and blue, or after a shift green and alpha. Each has a spare byte above it, so one multiplication does two.
pub const EVEN: u32 = 0x00ff_00ff;

/// Goes `weight` / 256 of the way from one pixel to another, to the nearest level.
#[inline(always)]
pub fn mix(from: Pixel, to: Pixel, weight: u32) -> Pixel {
    let part = |from: u32, to: u32| {
        let (from, to) = (from & EVEN, to & EVEN);
        // A difference may borrow from the channel above it, and the sum pays that back.
        (from << 8).wrapping_add(to.wrapping_sub(from).wrapping_mul(weight)).wrapping_add(0x0080_0080)
    };
    (part(from, to) >> 8 & EVEN) | (part(from >> 8, to >> 8) & !EVEN)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_channel_is_mixed_by_itself_and_rounded() {
        for weight in 0..=256 {
            for level in 0..=255u8 {
                let (from, to) = ([level, 255, 0, !level], [!level, level, 255, 7]);
                let part = f64::from(weight) / 256.0;
                let exact = |i: usize| (f64::from(from[i]) * (1.0 - part) + f64::from(to[i]) * part).round() as u8;
                let mixed = super::mix(u32::from_le_bytes(from), u32::from_le_bytes(to), weight);
                assert_eq!(mixed.to_le_bytes(), [0, 1, 2, 3].map(exact));
            }
        }
    }
}
