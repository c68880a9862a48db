mod openings;
mod other_games;
mod stats;
