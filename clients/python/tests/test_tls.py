import subprocess
import tempfile
import unittest
from pathlib import Path

from support import TIMEOUT, banqi, kill_if_it_hangs, run_example

FILE = "name = 'T'\nplayer = [{name = 'mine'}, {name = 'r', bot = 'random'}]"
# As the organizer's guide has it.
OPENSSL = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 90 "
    "-subj /CN=banqi -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
)
RUN = "run --listen 127.0.0.1:0 --http 127.0.0.1:0 --tls-cert cert.pem --tls-key key.pem"


class Tls(unittest.TestCase):
    def test_a_tournament_is_played_only_with_a_server_that_is_trusted(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "tournament.toml").write_text(FILE)
            subprocess.run(OPENSSL.split(), cwd=folder, check=True, capture_output=True)
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            with subprocess.Popen([banqi(), *RUN.split()], cwd=folder, **pipes) as server:
                kill_if_it_hangs(self, server)
                try:
                    listening = next(line for line in server.stderr if "Listening on" in line)
                    self.play(listening.split()[-1], str(Path(folder, "cert.pem")))
                    self.assertEqual(server.wait(TIMEOUT), 0)
                finally:
                    server.kill()

    def play(self, address, certificate):
        def run(*arguments):
            return run_example("--name", "mine", "--games", "2", "--connect", *arguments)

        self.assertIn("put tls:// before", run(address).stderr)
        self.assertIn("name it with --tls-ca", run(f"tls://{address}").stderr)
        self.assertIn("give a PEM file", run(address, "--tls-ca", __file__).stderr)
        self.assertRegex(run(address, "--tls-ca", certificate).stderr, r"Rank \d of 2")
