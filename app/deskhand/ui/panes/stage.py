"""The middle of the assistant's pane: its desktop or an invitation, and the cards that float over it."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from deskhand.ui.kit.buttons import Button
from deskhand.ui.kit.rows_and_columns import Scroller, column, refill, row
from deskhand.ui.kit.surfaces import Glass
from deskhand.ui.kit.texts import Text
from deskhand.ui.panes.checklist import Checklist
from deskhand.ui.panes.help_card import HelpCard
from deskhand.ui.panes.orb import Orb
from deskhand.ui.panes.viewer import Viewer
from deskhand.ui.workspace import Workspace

MARGIN = 16
Offer = tuple[str, Callable[[], None], str, str]  # a button's name, action, icon and kind


class Stage(QWidget):
    def __init__(self, workspace: Workspace, add_application: Callable[[], None], practise: Callable[[], None]) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._workspace, self._add_application, self._practise = workspace, add_application, practise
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
        self._checklist, self._help = Checklist(self), HelpCard(workspace, self)
        self._earlier, self._messages = Glass("solid", 16, parent=self), Scroller("Earlier messages", gap=12)
        column(self._messages, margin=16, on=self._earlier)
        self._messages.follow_the_end()
        self._earlier.hide()
        workspace.stirred.connect(self._follow)
        workspace.link.pictured.connect(self._place)
        self._follow()

    def toggle_messages(self) -> bool:
        if shown := not self._earlier.isVisible():
            self._messages.show_items(
                Text(message, "small") for message in self._workspace.messages or ["Nothing yet."]
            )
        self._earlier.setVisible(shown)
        return shown

    def _invitation_now(self) -> tuple[str, str, list[Offer]] | None:
        workspace, desktop = self._workspace, self._workspace.desktop
        if not workspace.link.is_up and workspace.trouble:
            again = [("Start it again", workspace.link.start_service, "play", "accent")] * (
                "ended" in workspace.trouble
            )
            return "I have lost the service", f"{workspace.trouble} I keep trying to reconnect.", [*again]
        if not (workspace.link.is_up and workspace.is_loaded):
            return "Waking up", "One moment.", []
        practise = "Practise in two minutes", self._practise, "graduation-cap", "plain"
        if not desktop:
            return "I work on your screen", "Teach me a task there, and watch the blue cursor do it again.", [practise]
        if desktop["problem"]:
            return "My desktop does not start", desktop["problem"], []
        if desktop["windows"] or any(one.is_on_own and one.has_desktop for one in workspace.activities.all.values()):
            return None
        if desktop["applications"]:
            return "Nothing is open", "Choose an application below, or just ask: I open what I need.", [practise]
        words = "This is my own desktop, so I can work here while you do something else."
        add = "Add your first application", self._add_application, "plus", "accent"
        return "Give me something to work with", words, [add, practise]

    def _follow(self) -> None:
        workspace, invitation = self._workspace, self._invitation_now()
        if invitation and self._invited != (key := invitation[0] + invitation[1]):
            self._invited = key
            self._title.say(invitation[0])
            self._words.say(invitation[1])
            refill(self._offers, [None, *(Button(*offer) for offer in invitation[2]), None])
        self._invitation.setVisible(bool(invitation))
        self.viewer.setVisible(not invitation)
        activity = workspace.activities.current
        running = activity if activity and (activity.plan or activity.rows) and not activity.recording else None
        if running:
            self._checklist.follow(running, self.height())
        self._checklist.setVisible(bool(running) and not workspace.taken_over)
        if workspace.stuck:
            self._help.offer(workspace.stuck)
        self._help.setVisible(
            bool(workspace.stuck) and not workspace.taken_over and not activity and workspace.link.is_up
        )
        self._place()

    def _place(self) -> None:
        screen = QRect(self.rect())
        screen.setSize(self._workspace.link.desktop_size.scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        screen.moveCenter(self.rect().center())
        self.viewer.setGeometry(screen)
        self._invitation.setGeometry(self.rect())
        self._checklist.move(screen.left() + MARGIN, screen.bottom() - MARGIN - self._checklist.height())
        if not self._help.isHidden():
            self._help.resize(self._help.width(), self._help.sizeHint().height())
            self._help.move(
                screen.right() - MARGIN - self._help.width(), max(screen.bottom() - MARGIN - self._help.height(), 0)
            )
        self._earlier.setGeometry(0, self.height() - 260, min(480, self.width()), 260)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._place()
        return super().event(event)
