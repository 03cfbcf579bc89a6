//! Prefix codes.

const MOST_SYMBOLS: usize = 288;
const SYMBOL_BITS: u32 = 9;

/// Sets the length of each symbol that has a weight. A lone one gets a partner, since readers want a complete code.
pub(super) fn lengths(weights: &[u32], longest: u8, lengths: &mut [u8]) {
    let mut leaves = [0u64; MOST_SYMBOLS];
    let mut count = 0;
    for (symbol, &weight) in weights.iter().enumerate() {
        if weight > 0 {
            leaves[count] = u64::from(weight) << SYMBOL_BITS | symbol as u64;
            count += 1;
        }
    }
    let leaves = &mut leaves[..count];
    leaves.sort_unstable();
    let symbol = |leaf: u64| (leaf & ((1 << SYMBOL_BITS) - 1)) as usize;
    lengths.fill(0);
    match *leaves {
        [] => {}
        [only] => lengths[symbol(only) & !1..][..2].fill(1),
        _ => {
            let mut floor = 1;
            // Raising the rarest flattens the tree. It is seldom needed, and then costs a few bits at most.
            while !fill_depths(leaves, floor, longest, |leaf, depth| lengths[symbol(leaf)] = depth) {
                floor += floor.div_ceil(2);
            }
        }
    }
}

/// Huffman's method with two queues. Returns whether no leaf is too deep.
fn fill_depths(leaves: &[u64], floor: u64, deepest: u8, mut set: impl FnMut(u64, u8)) -> bool {
    let count = leaves.len();
    let mut branch_weights = [0u64; MOST_SYMBOLS];
    let mut leaf_parents = [0u16; MOST_SYMBOLS];
    let mut branch_parents = [0u16; MOST_SYMBOLS];
    let mut next_leaf = 0;
    let mut next_branch = 0;
    for branch in 0..count - 1 {
        for _ in 0..2 {
            let leaf_weight = leaves.get(next_leaf).map_or(u64::MAX, |leaf| (leaf >> SYMBOL_BITS).max(floor));
            if next_branch < branch && branch_weights[next_branch] < leaf_weight {
                branch_weights[branch] += branch_weights[next_branch];
                branch_parents[next_branch] = branch as u16;
                next_branch += 1;
            } else {
                branch_weights[branch] += leaf_weight;
                leaf_parents[next_leaf] = branch as u16;
                next_leaf += 1;
            }
        }
    }
    let mut depths = [0u8; MOST_SYMBOLS];
    for branch in (0..count - 2).rev() {
        depths[branch] = depths[usize::from(branch_parents[branch])] + 1;
    }
    for (&leaf, parent) in leaves.iter().zip(leaf_parents) {
        set(leaf, depths[usize::from(parent)] + 1);
    }
    depths[0] < deepest
}

/// The canonical code of each symbol, with its first bit lowest.
pub(super) fn codes(lengths: &[u8]) -> Vec<u32> {
    let mut codes = vec![0; lengths.len()];
    let mut next = 0u32;
    for length in 1..=15 {
        for symbol in (0..lengths.len()).filter(|&symbol| lengths[symbol] == length) {
            codes[symbol] = next.reverse_bits() >> (32 - length);
            next += 1;
        }
        next <<= 1;
    }
    codes
}
