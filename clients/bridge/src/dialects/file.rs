//! The platform's oldest protocol: a run of the engine for each move, from `board.txt` to
//! `move.txt`.

use std::fmt::Write;
use std::fs::{self, File};
use std::io::{self, Read};

use banqi_formats::{Format, Record};
use banqi_rules::{Action, BySeat, Ply, Position, Seat};
use jiff::Timestamp;
use tempfile::TempDir;

use super::dialect::{Answer, Dialect, Launch, View, color_number, words};
use super::folder;
use crate::engine::Engine;
use crate::fault::{Fault, is_stop_signal};
use crate::process::Process;
use crate::transcript::{Transcript, quote};

const BOARD: &str = "board.txt";
const MOVE: &str = "move.txt";
const LONGEST_MOVE_FILE: u64 = 4096;

#[derive(Debug)]
pub(crate) struct Files {
    /// The engine's latest run.
    process: Option<Process>,
    engine: Engine,
    transcript: Transcript,
    board_file: BoardFile,
    _copy: Option<TempDir>,
}

/// What `board.txt` holds besides the plies.
#[derive(Debug)]
pub(crate) struct BoardFile {
    pub(crate) players: BySeat<String>,
    pub(crate) seconds: u64,
    /// When the game started, and then when each ply was played.
    pub(crate) times: Vec<Timestamp>,
}

impl Dialect for Files {
    const NEEDS_HISTORY: bool = true;

    fn spawn(launch: &Launch) -> Result<Self, Fault> {
        let mut engine = launch.engine.clone();
        let mut copy = None;
        if launch.shares_folder {
            let (folder, moved) = folder::copy(&engine, &[BOARD, MOVE])
                .map_err(Fault::io("copy the engine's folder"))?;
            engine = moved;
            copy = Some(folder);
        }

        let mut players = BySeat::from_fn(|_| launch.start.opponent.clone());
        players[launch.start.seat].clone_from(&launch.player);
        Ok(Self {
            process: None,
            engine,
            transcript: launch.transcript.clone(),
            board_file: BoardFile {
                players,
                seconds: 0,
                times: vec![Timestamp::now()],
            },
            _copy: copy,
        })
    }

    async fn handshake(&mut self, view: View<'_>) -> Result<(), Fault> {
        self.board_file.seconds = view.clocks[view.seat].as_secs().max(1);
        Ok(())
    }

    async fn report(&mut self, _: Ply, _: View<'_>) -> Result<(), Fault> {
        self.board_file.times.push(Timestamp::now());
        Ok(())
    }

    async fn choose(&mut self, view: View<'_>) -> Result<Answer, Fault> {
        let board = self.engine.dir.join(BOARD);
        let answer = self.engine.dir.join(MOVE);
        fs::write(board, self.board_file.board(view)).map_err(Fault::io("write board.txt"))?;
        match fs::remove_file(&answer) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            removed => removed.map_err(Fault::io("delete move.txt"))?,
        }

        let plies = view.game.plies();
        let last = plies
            .last()
            .map_or_else(String::new, |ply| format!(", the last {ply}"));
        self.transcript
            .sent(&format!("{BOARD} with {} plies{last}", plies.len()));

        // The previous run's pipes are closed first, so that a game never holds two sets.
        self.process = None;
        let process = Process::spawn(&self.engine, &[], |_| false, &self.transcript)?;
        let status = self.process.insert(process).exit().await?;
        // Opening a pipe of that name would never return.
        if !answer.is_file() {
            return Err(Fault::NoMoveFile(status));
        }

        let mut bytes = Vec::new();
        File::open(answer)
            .and_then(|file| file.take(LONGEST_MOVE_FILE).read_to_end(&mut bytes))
            .map_err(Fault::io("read move.txt"))?;
        let written = format!("{MOVE}: {}", quote(&bytes));
        self.transcript.answered(written.as_bytes());
        match parse_answer(&bytes) {
            Some(answer) => Ok(answer),
            // The signal has cut the file short.
            None if is_stop_signal(status) => Err(Fault::Ended(status)),
            None => Ok(Answer::Malformed(written)),
        }
    }

    async fn stop(&mut self) {
        if let Some(process) = &mut self.process {
            process.stop().await;
        }
    }
}

impl BoardFile {
    pub(crate) fn board(&self, view: View) -> String {
        let date = self.times[0].strftime("%-I:%M%P %B %-d, %Y");
        let BySeat { first, second } = &self.players;
        let mut text = format!(
            "* {date}\n* Player1({first}) vs Player2({second})\n{}* first {}\n* time {}\n",
            start_lines(view.game.start()),
            color_number(view.game.color_of(Seat::First)),
            self.seconds,
        );

        for (number, plies) in (1..).zip(view.game.plies().chunks(2)) {
            let plies: Vec<_> = plies.iter().map(Ply::to_string).collect();
            let _ = writeln!(text, "* {number}. {}", plies.join(" "));
        }
        text.push_str("* Comment 0 0\n");
        for (number, time) in self.times.iter().enumerate() {
            let _ = writeln!(text, "{number}. {}", time.as_millisecond());
        }
        text
    }
}

/// The line of the pieces that are alive, and a line for each rank, as the platform's records have them.
fn start_lines(start: &Position) -> String {
    let mut record = Record::default();
    record.start = Some(*start);
    let text = Format::Platform.write(&record);
    text.split_inclusive('\n').skip(3).take(9).collect()
}

pub(crate) fn parse_answer(bytes: &[u8]) -> Option<Answer> {
    // A byte-order mark chooses the encoding. PowerShell's `>` writes UTF-16 with one.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let words = words(text.as_bytes());
    let square = |line: usize| words.get(line)?.parse().ok();
    match words.first()?.as_str() {
        "0" => Some(Answer::Action(Action::Move(square(1)?, square(2)?))),
        "1" => Some(Answer::Action(Action::Flip(square(1)?))),
        "2" => Some(Answer::Resign),
        _ => None,
    }
}
