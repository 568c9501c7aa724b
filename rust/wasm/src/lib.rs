//! The WebAssembly module behind js/dicecore.js.
//!
//! JavaScript and Rust share one buffer of floats. JavaScript sizes it with [`resize`], writes a
//! call's arguments there, and calls one of the functions below. The function replaces the
//! arguments with its answer, or with the characters of an error message, and returns a status.

#![expect(
    unsafe_code,
    reason = "`no_mangle` is sound if no other symbol has the name, and nothing else is linked"
)]

mod engine;
mod input;

use std::cell::RefCell;

use dicecore::dice::Key;
use dicecore::{Error, Result};

use crate::engine::Engine;
use crate::input::{Input, malformed};

const SUCCESS: u32 = 0;
const INVALID: u32 = 1;
const OUT_OF_MEMORY: u32 = 2;

thread_local! {
    static BUFFER: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
    static ENGINE: RefCell<Option<Engine>> = const { RefCell::new(None) };
}

/// Makes room for `length` arguments. Returns their address, or null if memory has run out.
#[unsafe(no_mangle)]
pub extern "C" fn resize(length: usize) -> *mut f64 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.clear();
        if buffer.try_reserve(length).is_err() {
            return std::ptr::null_mut();
        }
        buffer.resize(length, 0.0);
        buffer.as_mut_ptr()
    })
}

/// Where the last call's answer is.
#[unsafe(no_mangle)]
pub extern "C" fn address() -> *const f64 {
    BUFFER.with_borrow(|buffer| buffer.as_ptr())
}

/// How many numbers the last call's answer has.
#[unsafe(no_mangle)]
pub extern "C" fn length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// Takes the tables of the rules that all later calls are about.
#[unsafe(no_mangle)]
pub extern "C" fn set_rules() -> u32 {
    call(|input| {
        ENGINE.set(Some(Engine::new(input.tables()?)?));
        Ok(Vec::new())
    })
}

/// See [`Engine::add_level`].
#[unsafe(no_mangle)]
pub extern "C" fn add_level() -> u32 {
    call_engine(Engine::add_level)
}

/// See [`Engine::expected`].
#[unsafe(no_mangle)]
pub extern "C" fn expected() -> u32 {
    call_engine(|engine, input| engine.expected(input))
}

/// See [`Engine::options`].
#[unsafe(no_mangle)]
pub extern "C" fn options() -> u32 {
    call_engine(|engine, input| engine.options(input))
}

/// See [`Engine::advise`].
#[unsafe(no_mangle)]
pub extern "C" fn advise() -> u32 {
    call_engine(|engine, input| engine.advise(input))
}

/// See [`Engine::choose`].
#[unsafe(no_mangle)]
pub extern "C" fn choose() -> u32 {
    call_engine(|engine, input| engine.choose(input))
}

/// Takes a seed, a game's number and a roll's number, and answers with five faces.
#[unsafe(no_mangle)]
pub extern "C" fn roll() -> u32 {
    call(|input| {
        let mut seed = [0; 32];
        for bytes in seed.as_chunks_mut().0 {
            *bytes = input.long()?.to_le_bytes();
        }
        Ok(Key::new(seed).roll(input.long()?, input.long()?).map(f64::from).into())
    })
}

fn call_engine(answer: fn(&mut Engine, &mut Input) -> Result<Vec<f64>>) -> u32 {
    ENGINE.with_borrow_mut(|engine| {
        call(|input| answer(engine.as_mut().ok_or_else(malformed)?, input))
    })
}

fn call(answer: impl FnOnce(&mut Input) -> Result<Vec<f64>>) -> u32 {
    let (status, output) = match answer(&mut Input(BUFFER.take().iter())) {
        Ok(output) => (SUCCESS, output),
        Err(Error::OutOfMemory) => (OUT_OF_MEMORY, Vec::new()),
        Err(error) => (INVALID, error.to_string().chars().map(|c| u32::from(c).into()).collect()),
    };
    BUFFER.set(output);
    status
}
