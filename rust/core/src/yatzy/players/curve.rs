//! A chance as a function of a player's total or lead.

/// Stores the chances from `first` points on. The chance is 0 below the stored range and 1 above
/// it.
#[derive(Clone, Copy)]
pub struct Curve<'c> {
    pub first: i32,
    pub values: &'c [f64],
}

impl Curve<'_> {
    pub fn at(self, points: i32) -> f64 {
        usize::try_from(points - self.first).map_or(0.0, |at| *self.values.get(at).unwrap_or(&1.0))
    }

    /// Sets `chances` to those at `points`, `points + 1` and so on.
    #[inline(always)]
    pub fn read(self, points: i32, chances: &mut [f64]) {
        let lost = ((self.first - points).max(0) as usize).min(chances.len());
        let values = self.values.get((points - self.first).max(0) as usize..).unwrap_or_default();
        let open = values.len().min(chances.len() - lost);
        chances[..lost].fill(0.0);
        chances[lost..][..open].copy_from_slice(&values[..open]);
        chances[lost + open..].fill(1.0);
    }

    /// Like [`Self::read`], from the other player's side: one minus this curve at the opposite
    /// lead.
    #[inline(always)]
    pub fn read_for_rival(self, lead: i32, shares: &mut [f64]) {
        self.read(1 - lead - shares.len() as i32, shares);
        shares.reverse();
        for share in shares {
            *share = 1.0 - *share;
        }
    }
}
