//! Lists of indices whose bounds are checked once for the whole list, rather than at each read.

use crate::{Result, memory};

/// Indices are stored multiplied by this. An x86 address can multiply by 8 more, so a vector of up
/// to 64 bytes is then read with no extra instruction.
const SCALE: usize = 8;

pub struct Indices {
    scaled: Vec<u32>,
    /// One more than the highest index.
    limit: usize,
}

impl Indices {
    pub fn new(indices: impl IntoIterator<Item = u16>) -> Result<Self> {
        let scaled =
            memory::collect(indices.into_iter().map(|index| u32::from(index) * SCALE as u32))?;
        let limit = scaled.iter().max().map_or(0, |&highest| highest as usize / SCALE + 1);
        Ok(Self { scaled, limit })
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.scaled.iter().map(|&scaled| scaled as usize / SCALE)
    }

    /// The values at the indices, `N` at a time.
    #[inline(always)]
    pub fn pick<'v, V, const N: usize>(&self, values: &'v [V]) -> impl Iterator<Item = [&'v V; N]> {
        const { assert!(size_of::<V>().is_multiple_of(SCALE)) };
        assert!(self.limit <= values.len());
        self.scaled.as_chunks::<N>().0.iter().map(
            #[inline(always)]
            move |indices| {
                std::array::from_fn(
                    #[inline(always)]
                    |nth| {
                        let bytes = indices[nth] as usize * (size_of::<V>() / SCALE);
                        // SAFETY: `bytes` is an index times the size of a value, and every index is
                        // below `limit`, which is within `values`.
                        #[expect(unsafe_code)]
                        unsafe {
                            &*values.as_ptr().byte_add(bytes)
                        }
                    },
                )
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_picked_by_index() {
        let indices = Indices::new([2, 0, 1, 2]).unwrap();
        let values = [[1.0; 4], [2.0; 4], [3.0; 4]];
        let picked: Vec<_> = indices.pick(&values).map(|[a, b]| [a[3], b[0]]).collect();
        assert_eq!(picked, [[3.0, 1.0], [2.0, 3.0]]);
    }

    #[test]
    #[should_panic = "limit"]
    fn a_slice_that_is_too_short_is_never_read() {
        _ = Indices::new([2]).unwrap().pick::<f64, 1>(&[1.0, 2.0]);
    }
}
