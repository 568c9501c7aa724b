//! Policies by state number, stored compactly.
//!
//! A policy is a *stage* for each throw of the turn: a move for every roll. Neighbouring states
//! often have identical stages, which are stored once.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::yatzy::search::policy::Layout;
use crate::{Error, Result, memory};

/// Above this many stages in all, a hash map is used instead of a slot for every state.
const MOST_DENSE: usize = 8 << 20;
const WORD_BITS: usize = u64::BITS as usize;
/// Marks an empty place in [`Page::recent`].
const ABSENT: u32 = u32::MAX;
/// A [`Page`] remembers `2^RECENT_BITS` stages, by their hash.
const RECENT_BITS: u32 = 10;

/// From a state's number to where its policy starts in [`PolicyStore::stages`].
enum Index {
    /// Every state has a place for `throws` stages, and a bit that is set once it is requested.
    Dense {
        throws: usize,
        requested: Vec<AtomicU64>,
    },
    Sparse(HashMap<usize, u32>),
}

pub struct PolicyStore {
    index: Index,
    /// For each policy and then each throw, where the stage starts in `moves`.
    pub stages: Vec<u32>,
    pub moves: Vec<u8>,
}

/// How much a store held at some moment.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    stages: usize,
    moves: usize,
}

impl PolicyStore {
    /// An empty store for state numbers below `states`, whose turns have at most so many throws.
    pub fn new(states: usize, throws: usize) -> Result<Self> {
        let (mut index, mut stages) = (Index::Sparse(HashMap::new()), Vec::new());
        if states.saturating_mul(throws) <= MOST_DENSE {
            let words = (0..states.div_ceil(WORD_BITS)).map(|_| AtomicU64::new(0));
            index = Index::Dense { throws, requested: memory::collect(words)? };
            stages = memory::filled(states * throws, 0)?;
        }
        Ok(Self { index, stages, moves: Vec::new() })
    }

    /// An upper bound on [`Self::bytes`], once every state has a policy.
    pub fn most_bytes(states: usize, layout: Layout) -> usize {
        let index = (layout.throws + size_of::<usize>()) * size_of::<u32>();
        states.saturating_mul(layout.policy_len() + index)
    }

    /// Whether there are few enough states to give each a place.
    pub fn is_dense(&self) -> bool {
        matches!(self.index, Index::Dense { .. })
    }

    pub fn bytes(&self) -> usize {
        let index = match &self.index {
            Index::Dense { requested, .. } => size_of_val(requested.as_slice()),
            Index::Sparse(starts) => starts.capacity() * (size_of::<(usize, u32)>() + 1),
        };
        index + size_of_val(self.stages.as_slice()) + self.moves.len()
    }

    /// Whether the caller should request a state's policy. Several callers may be told to.
    #[inline(always)]
    pub fn needs_request(&self, number: usize) -> bool {
        match &self.index {
            Index::Dense { requested, .. } => {
                let (word, bit) = (&requested[number / WORD_BITS], 1 << (number % WORD_BITS));
                // Reading first keeps the threads from fighting over the common states' cache lines.
                word.load(Relaxed) & bit == 0 && word.fetch_or(bit, Relaxed) & bit == 0
            }
            Index::Sparse(starts) => !starts.contains_key(&number),
        }
    }

    /// Starts to load where a state's stages are.
    #[inline(always)]
    pub fn prefetch(&self, number: usize) {
        if let Index::Dense { throws, .. } = self.index {
            memory::prefetch(self.stages.as_ptr().wrapping_add(number * throws));
        }
    }

    /// Sets `starts[i]` to where the policy of state `numbers[i]` starts in [`Self::stages`].
    #[inline(always)]
    pub fn find(&self, numbers: &[usize], starts: &mut [u32]) {
        let pairs = starts.iter_mut().zip(numbers);
        match &self.index {
            Index::Dense { throws, .. } => {
                pairs.for_each(|(start, number)| *start = (number * throws) as u32)
            }
            Index::Sparse(known) => pairs.for_each(|(start, number)| *start = known[number]),
        }
    }

    /// Makes room for `needed` more bytes of moves. If it must grow, it takes room for `spare` more.
    pub fn reserve(&mut self, needed: usize, spare: usize) -> Result<()> {
        let len = self.moves.len() + needed;
        if len > self.moves.capacity() {
            // A new allocation gets huge pages, which a grown one does not.
            let mut moves = memory::with_capacity(len + spare)?;
            moves.append(&mut self.moves);
            self.moves = moves;
        }
        Ok(())
    }

    /// Adds a page's policies, and empties the page.
    pub fn add(&mut self, page: &mut Page) -> Result<()> {
        u32::try_from(self.moves.len() + page.moves.len()).map_err(|_| Error::OutOfMemory)?;
        let first_move = self.moves.len() as u32;
        self.moves.try_reserve(page.moves.len())?;
        self.moves.append(&mut page.moves);
        for (number, stages) in page.policies.drain(..) {
            let start = match &mut self.index {
                Index::Dense { throws, .. } => number * *throws,
                Index::Sparse(starts) => {
                    let start = self.stages.len();
                    starts.try_reserve(1)?;
                    starts.insert(number, start as u32);
                    memory::resize(&mut self.stages, start + stages.len(), 0)?;
                    start
                }
            };
            for (stage, in_page) in self.stages[start..].iter_mut().zip(&page.stages[stages]) {
                *stage = first_move + in_page;
            }
        }
        page.stages.clear();
        page.recent.fill(ABSENT);
        Ok(())
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { stages: self.stages.len(), moves: self.moves.len() }
    }

    /// Removes the policies of `numbers`, which must be all that were added since the checkpoint.
    pub fn roll_back(&mut self, checkpoint: Checkpoint, numbers: &[usize]) {
        self.stages.truncate(checkpoint.stages);
        self.moves.truncate(checkpoint.moves);
        for number in numbers {
            match &mut self.index {
                Index::Dense { requested, .. } => {
                    *requested[number / WORD_BITS].get_mut() &= !(1 << (number % WORD_BITS));
                }
                Index::Sparse(starts) => _ = starts.remove(number),
            }
        }
    }
}

/// The policies that one thread has computed and not yet added to the store.
pub struct Page {
    /// Each state's number, and its part of `stages`.
    policies: Vec<(usize, Range<usize>)>,
    stages: Vec<u32>,
    moves: Vec<u8>,
    /// By hash, where the last stage with that hash starts in `moves`.
    recent: Vec<u32>,
}

impl Page {
    pub fn new() -> Result<Self> {
        let recent = memory::filled(1 << RECENT_BITS, ABSENT)?;
        Ok(Self { policies: Vec::new(), stages: Vec::new(), moves: Vec::new(), recent })
    }

    /// Adds the policy of one state.
    pub fn push<'s>(
        &mut self,
        number: usize,
        stages: impl Iterator<Item = &'s [u8]>,
    ) -> Result<()> {
        let first = self.stages.len();
        for stage in stages {
            let start = &mut self.recent[hash(stage)];
            if !self.moves.get(*start as usize..).is_some_and(|moves| moves.starts_with(stage)) {
                *start = self.moves.len() as u32;
                self.moves.try_reserve(stage.len())?;
                self.moves.extend_from_slice(stage);
            }
            memory::push(&mut self.stages, *start)?;
        }
        memory::push(&mut self.policies, (number, first..self.stages.len()))
    }
}

/// A hash of [`RECENT_BITS`] bits. A collision only means that a stage is stored twice.
fn hash(stage: &[u8]) -> usize {
    /// 2^64 over the golden ratio, as in Fibonacci hashing.
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    let words = stage.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
    let sum = words.fold(0_u64, |sum, word| sum.rotate_left(5).wrapping_add(word));
    ((sum ^ sum >> 32).wrapping_mul(SPREAD) >> (u64::BITS - RECENT_BITS)) as usize
}
