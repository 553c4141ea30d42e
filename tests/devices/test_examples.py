"""The examples run as the docs say."""

import os
import subprocess
import sys
from pathlib import Path

from tests.service.processes import Server, environment

EXAMPLES = Path(__file__).parents[2] / "examples"
JARS = "gson junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-console picocli"


def test_the_pytest_example():
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", EXAMPLES / "pytest"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "3 passed" in done.stdout, done.stdout


def test_the_junit_example(tmp_path):
    folder = EXAMPLES / "junit"
    classes = os.pathsep.join([*(f"/usr/share/java/{jar}.jar" for jar in JARS.split()), str(tmp_path)])
    subprocess.run(["javac", "-cp", classes, "-d", tmp_path, *folder.glob("*.java")], check=True)
    command = ["java", "-cp", classes, "org.junit.platform.console.ConsoleLauncher", "--select-class", "ReverseTest"]
    with Server(tmp_path / "server", mischief=False, workers=1) as server:
        done = subprocess.run(command, cwd=folder, env=environment(url=server.url), capture_output=True, text=True)
    assert done.returncode == 0 and " 2 tests successful" in done.stdout, done.stdout + done.stderr
