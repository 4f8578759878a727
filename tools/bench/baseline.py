"""The least that a Textual app can be: one label, which a key changes, and a footer."""

from textual.app import App
from textual.widgets import Footer, Label


class Baseline(App):
    BINDINGS = [("n", "change", "Change"), ("q", "quit", "Quit")]
    count = 0

    def compose(self):
        yield Label("ready")
        yield Footer()

    def action_change(self):
        self.count += 1
        self.query_one(Label).update(f"pressed {self.count}")


if __name__ == "__main__":
    Baseline().run()
