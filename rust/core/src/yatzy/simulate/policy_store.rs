//! Policies by state number, stored compactly.
//!
//! A policy is a *stage* for each throw of the turn: a move for every roll. Neighbouring states
//! often have identical stages, which are stored once.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::{Error, Result, memory};

/// With more states than this, only those that have a policy are indexed.
const MOST_DENSE: usize = 4 << 20;
/// Marks a state in the dense index that has no policy.
const ABSENT: u32 = u32::MAX;
/// Marks a state in the dense index whose policy has been requested.
const REQUESTED: u32 = u32::MAX - 1;
/// A [`Page`] remembers `2^RECENT_BITS` stages, by their hash.
const RECENT_BITS: u32 = 10;

/// From a state's number to where its policy starts in [`PolicyStore::stages`].
enum Index {
    Dense(Vec<AtomicU32>),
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
    /// An empty store for state numbers below `states`.
    pub fn new(states: usize) -> Result<Self> {
        let index = match Self::is_dense(states) {
            true => Index::Dense(memory::collect((0..states).map(|_| AtomicU32::new(ABSENT)))?),
            false => Index::Sparse(HashMap::new()),
        };
        Ok(Self { index, stages: Vec::new(), moves: Vec::new() })
    }

    /// Whether there are few enough states to index them all.
    pub fn is_dense(states: usize) -> bool {
        states <= MOST_DENSE
    }

    pub fn bytes(&self) -> usize {
        let index = match &self.index {
            Index::Dense(starts) => size_of_val(starts.as_slice()),
            Index::Sparse(starts) => starts.capacity() * (size_of::<(usize, u32)>() + 1),
        };
        index + size_of_val(self.stages.as_slice()) + self.moves.len()
    }

    /// Whether the caller should request a state's policy. A few states are requested twice.
    #[inline(always)]
    pub fn needs_request(&self, number: usize) -> bool {
        match &self.index {
            Index::Dense(starts) => {
                let is_absent = starts[number].load(Relaxed) == ABSENT;
                if is_absent {
                    starts[number].store(REQUESTED, Relaxed);
                }
                is_absent
            }
            Index::Sparse(starts) => !starts.contains_key(&number),
        }
    }

    /// Where the policy of a state that has one starts in [`Self::stages`].
    #[inline(always)]
    pub fn start(&self, number: usize) -> u32 {
        match &self.index {
            Index::Dense(starts) => starts[number].load(Relaxed),
            Index::Sparse(starts) => starts[&number],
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
        let (first_stage, first_move) = (self.stages.len() as u32, self.moves.len() as u32);
        self.stages.try_reserve(page.stages.len())?;
        self.stages.extend(page.stages.drain(..).map(|start| first_move + start));
        self.moves.try_reserve(page.moves.len())?;
        self.moves.append(&mut page.moves);
        page.recent.fill(ABSENT);
        for (number, start) in page.starts.drain(..) {
            match &mut self.index {
                Index::Dense(starts) => *starts[number].get_mut() = first_stage + start,
                Index::Sparse(starts) => {
                    starts.try_reserve(1)?;
                    starts.insert(number, first_stage + start);
                }
            }
        }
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
                Index::Dense(starts) => *starts[*number].get_mut() = ABSENT,
                Index::Sparse(starts) => _ = starts.remove(number),
            }
        }
    }
}

/// The policies that one thread has computed and not yet added to the store.
pub struct Page {
    /// Each state's number, and where its policy starts in `stages`.
    starts: Vec<(usize, u32)>,
    stages: Vec<u32>,
    moves: Vec<u8>,
    /// By hash, where the last stage with that hash starts in `moves`.
    recent: Vec<u32>,
}

impl Page {
    pub fn new() -> Result<Self> {
        let recent = memory::filled(1 << RECENT_BITS, ABSENT)?;
        Ok(Self { starts: Vec::new(), stages: Vec::new(), moves: Vec::new(), recent })
    }

    /// Adds the policy of one state.
    pub fn push<'s>(
        &mut self,
        number: usize,
        stages: impl Iterator<Item = &'s [u8]>,
    ) -> Result<()> {
        memory::push(&mut self.starts, (number, self.stages.len() as u32))?;
        for stage in stages {
            let start = &mut self.recent[hash(stage)];
            if !self.moves.get(*start as usize..).is_some_and(|moves| moves.starts_with(stage)) {
                *start = self.moves.len() as u32;
                self.moves.try_reserve(stage.len())?;
                self.moves.extend_from_slice(stage);
            }
            memory::push(&mut self.stages, *start)?;
        }
        Ok(())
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
