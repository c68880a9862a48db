// Starts what this page has.

import { startClocks } from "./clocks.js";
import { all, find } from "./dom.js";
import { startExplorer } from "./explorer.js";
import { startAsking, startFilters, startUploading, takeOwnAddress } from "./forms.js";
import { followProgress } from "./page.js";
import { forgetGame, startPlaying } from "./play.js";
import { startReplay } from "./replay.js";
import { startSwitches } from "./switches.js";
import { startTournament } from "./tournament.js";

startSwitches();
takeOwnAddress();
startClocks();
startAsking();
followProgress();
all("#replay").forEach(startReplay);
all("#tournament").forEach(startTournament);
all("#game").forEach(startPlaying);
all("#opponents").forEach(forgetGame);
all("#paste").forEach(startUploading);
all("#filters").forEach(startFilters);
if (find("#explorer")) startExplorer();
