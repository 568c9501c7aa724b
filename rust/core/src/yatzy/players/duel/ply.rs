//! The order of a duel's turns. A *ply* is one turn of one side.

/// The moment before a turn, or the end of the game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ply {
    /// The side to move: 0 or 1.
    pub mover: usize,
    /// The rows that each side has written since the root.
    pub written: [usize; 2],
}

impl Ply {
    /// Every ply in order, and then the end. The sides take turns until one has none left.
    pub fn all(turns: [usize; 2]) -> Vec<Self> {
        let due = |side: usize, written: [usize; 2]| {
            let mover = if written[side] < turns[side] { side } else { 1 - side };
            Self { mover, written }
        };
        let next = |&Self { mover, mut written }: &Self| {
            (written != turns).then(|| {
                written[mover] += 1;
                due(1 - mover, written)
            })
        };
        std::iter::successors(Some(due(0, [0, 0])), next).collect()
    }

    /// The mover's side, and then the rival's.
    pub fn sides(self) -> [usize; 2] {
        [self.mover, 1 - self.mover]
    }
}
