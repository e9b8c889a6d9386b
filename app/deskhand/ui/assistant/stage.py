"""The middle of the assistant's pane: its desktop or an invitation, and the cards that float over it."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from deskhand.ui import words
from deskhand.ui.assistant.checklist import Checklist
from deskhand.ui.assistant.viewer import Viewer
from deskhand.ui.kit.buttons import Button
from deskhand.ui.kit.orb import Orb
from deskhand.ui.kit.rows_and_columns import Scroller, column, refill, row
from deskhand.ui.kit.surfaces import Glass
from deskhand.ui.kit.texts import Text
from deskhand.ui.language import tr
from deskhand.ui.workspace import Workspace

MARGIN = 16
Offer = tuple[str, Callable[[], object], str, str]  # a button's name, action, icon and kind


class Stage(QWidget):
    def __init__(
        self,
        workspace: Workspace,
        add_application: Callable[[], None],
        practise: Callable[[], None],
        set_up_server: Callable[[], object],
    ) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._workspace, self._add_application, self._practise = workspace, add_application, practise
        self._set_up_server = set_up_server
        self.viewer, self._invitation = Viewer(workspace, self), Glass("card", 14, parent=self)
        self._title, self._words = Text("", "title", centred=True), Text("", colour="muted", lines=4, centred=True)
        self._offers, self._invited = row(gap=10), ""
        column(
            None,
            row(None, Orb(72, 44), None),
            self._title,
            self._words,
            8,
            self._offers,
            None,
            margin=16,
            on=self._invitation,
        )
        self._checklist = Checklist(self)
        self._earlier, self._messages = Glass("solid", 16, parent=self), Scroller(tr("Earlier messages"), gap=12)
        column(self._messages, margin=16, on=self._earlier)
        self._messages.follow_the_end()
        self._earlier.hide()
        workspace.stirred.connect(self._follow)
        workspace.link.pictured.connect(self._place)
        self._follow()

    def toggle_messages(self) -> bool:
        if shown := not self._earlier.isVisible():
            self._messages.show_items(
                Text(message, "small") for message in self._workspace.messages or [tr("Nothing yet.")]
            )
        self._earlier.setVisible(shown)
        return shown

    def _invitation_now(self) -> tuple[str, str, list[Offer]] | None:
        workspace, desktop = self._workspace, self._workspace.desktop
        if not workspace.link.is_up and workspace.trouble:
            again = [(tr("Start it again"), workspace.link.start_service, "play", "accent")] * (
                "ended" in workspace.trouble
            )
            return (
                tr("I am not running"),
                tr(
                    "{trouble} Schedules do not run meanwhile. I keep trying to reconnect.",
                    trouble=words.plain(workspace.trouble),
                ),
                [*again],
            )
        if not (workspace.link.is_up and workspace.is_loaded):
            return tr("Waking up"), tr("One moment."), []
        practise = tr("Practise in two minutes"), self._practise, "graduation-cap", "plain"
        if not desktop:
            return (
                tr("I work on your screen"),
                tr("Teach me a task there, and watch the blue cursor do it again."),
                [practise, (tr("Give me a desktop of my own"), self._set_up_server, "app-window", "plain")],
            )
        if desktop["problem"]:
            return tr("My desktop does not start"), desktop["problem"], []
        if desktop["windows"] or any(one.is_on_own and one.has_desktop for one in workspace.activities.all.values()):
            return None
        if desktop["applications"]:
            return (
                tr("Nothing is open"),
                tr("Choose an application below, or just ask: I open what I need."),
                [practise],
            )
        welcome = tr("This is my own desktop, so I can work here while you do something else.")
        add = tr("Add your first application"), self._add_application, "plus", "accent"
        return tr("Give me something to work with"), welcome, [add, practise]

    def _follow(self) -> None:
        workspace, invitation = self._workspace, self._invitation_now()
        if invitation and self._invited != (key := invitation[0] + invitation[1]):
            self._invited = key
            self._title.say(invitation[0])
            self._words.say(invitation[1])
            refill(self._offers, [None, *(Button(*offer) for offer in invitation[2]), None])
        self._invitation.setVisible(bool(invitation))
        self._show_viewer(not invitation)
        activity = workspace.activities.current
        running = activity if activity and (activity.plan or activity.rows) and not activity.recording else None
        if running:
            self._checklist.follow(running, self.height())
        self._checklist.setVisible(bool(running) and not workspace.taken_over)
        self._place()

    def _show_viewer(self, is_shown: bool) -> None:
        """The desktop may be empty for a moment between two dialogs. The keys must not go to a button meanwhile."""
        if self.viewer.hasFocus() and not is_shown:
            self.setFocus()
        self.viewer.setVisible(is_shown)
        if self.hasFocus() and is_shown:
            self.viewer.setFocus()

    def _place(self) -> None:
        screen = QRect(self.rect())
        screen.setSize(self._workspace.link.desktop_size.scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        screen.moveCenter(self.rect().center())
        self.viewer.setGeometry(screen)
        self._invitation.setGeometry(self.rect())
        self._checklist.move(screen.left() + MARGIN, screen.bottom() - MARGIN - self._checklist.height())
        self._earlier.setGeometry(0, self.height() - 260, min(480, self.width()), 260)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._place()
        return super().event(event)
