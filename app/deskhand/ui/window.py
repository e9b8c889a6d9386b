"""The main window. It shows the two panes or a page, under a bar of buttons that open the pages."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from deskhand.ui import words
from deskhand.ui.assistant.assistant_pane import AssistantPane
from deskhand.ui.dialogs.spreadsheet_dialog import SpreadsheetDialog
from deskhand.ui.dialogs.teach_dialog import TeachDialog
from deskhand.ui.kit.buttons import Button
from deskhand.ui.kit.dialog import Dialog, move_focus
from deskhand.ui.kit.rows_and_columns import column, refill, row
from deskhand.ui.kit.surfaces import Backdrop, Glass
from deskhand.ui.kit.texts import Text
from deskhand.ui.language import tr
from deskhand.ui.look import look
from deskhand.ui.pages.help_page import HelpPage
from deskhand.ui.pages.history_page import HistoryPage
from deskhand.ui.pages.memory_page import MemoryPage
from deskhand.ui.pages.parts import Page
from deskhand.ui.pages.phone_page import PhonePage
from deskhand.ui.pages.settings_page import SettingsPage
from deskhand.ui.pages.table_page import TablePage
from deskhand.ui.pages.task_page import TaskPage
from deskhand.ui.panes.help_card import HelpCard
from deskhand.ui.panes.lesson_pane import LessonPane
from deskhand.ui.panes.prompt_field import Prompt
from deskhand.ui.panes.question_card import QuestionCard
from deskhand.ui.panes.reply_card import ReplyCard
from deskhand.ui.panes.task_card import TaskCard
from deskhand.ui.panes.tasks_pane import TasksPane
from deskhand.ui.papers import dropping
from deskhand.ui.words import Data
from deskhand.ui.workspace import SheetRun, Workspace

SMALLEST, USUAL = (1100, 620), (1440, 900)
SNACK_SECONDS = 7


class MainWindow(Backdrop):
    closed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setWindowTitle("Deskhand")
        self.setMinimumSize(*SMALLEST)
        room = self.screen().availableSize()
        self.resize(min(USUAL[0], room.width()), min(USUAL[1], room.height() - 40))
        self.setAcceptDrops(True)
        self._workspace = workspace
        self._page: Page | None = None
        self._view = ""  # how the assistant's desktop is enlarged: "large", "full", or not at all
        self._frame = column(gap=12, on=self)
        self._frame.setContentsMargins(0, 14, 0, 0)
        self._snack, self._snack_text = Glass("solid", 14, "glow", self), Text(lines=5)
        row(self._snack_text, margin=14, on=self._snack)
        self._snack.hide()
        self._snack_timer = QTimer(self, singleShot=True, interval=1000 * SNACK_SECONDS)
        self._snack_timer.timeout.connect(self._snack.hide)
        self._build()
        workspace.stirred.connect(self._follow)
        workspace.complained.connect(self._show_snack)
        workspace.taught.connect(partial(self._show_task, review=True))
        workspace.went_wrong.connect(self._tell_if_out_of_sight)
        workspace.sheet_ended.connect(self._show_sheet)
        workspace.wanted.connect(self._come_home)

    def _build(self) -> None:
        workspace, self.host = self._workspace, QWidget()
        self._tabs = {
            kind: Button(name, partial(self._toggle, kind), icon)
            for kind, name, icon in (
                (MemoryPage, tr("Memory"), "brain"),
                (HistoryPage, tr("History"), "history"),
                (PhonePage, tr("Phone"), "smartphone"),
                (SettingsPage, tr("Settings"), "settings"),
                (HelpPage, tr("Help"), "life-buoy"),
            )
        }
        self._stop = Button(tr("Stop"), workspace.stop, "square", "danger")
        self._needed = Button(tr("I have a question"), partial(self.go, None), "circle-question-mark", "accent")
        self._sending = Button(tr("Sending"), partial(self.go, None), "eye", "teach")
        for button in (self._stop, self._needed, self._sending):
            button.hide()
        self._bar, name = QWidget(), Text("Deskhand", "heading", lines=1)
        bar = row(name, self._sending, self._needed, self._stop, *self._tabs.values(), gap=10, on=self._bar)
        bar.setContentsMargins(28, 0, 26, 0)
        assistant, side, self._home = AssistantPane(workspace, self.host, self._enlarge), Glass(), QWidget()
        self._side, self._assistant, self._help = side, assistant, HelpCard(workspace, self.host, self._show_step)
        self._tasks, self._lesson = (
            TasksPane(workspace, self.host, self._show_task, self.show_need),
            LessonPane(workspace, self.host, assistant.stage.viewer),
        )
        self._prompt = Prompt(workspace, workspace.ask)
        question = QuestionCard(workspace, self.teach, partial(self._toggle, SettingsPage), self.host)
        question.leaving.connect(self._prompt.field.setFocus)
        column(
            self._tasks,
            self._lesson,
            self._help,
            ReplyCard(workspace, self._show_results),
            question,
            self._prompt,
            gap=12,
            margin=22,
            on=side,
        )
        self._lesson.hide()
        self._help.hide()
        side.setFixedWidth(look.side_width)
        row(side, assistant, gap=16, on=self._home)
        self._stack = QStackedLayout()
        self._stack.addWidget(self._home)
        column(self._stack, on=self.host).setContentsMargins(24, 0, 24, 22)
        self.host.installEventFilter(self)
        refill(self._frame, [self._bar, self.host])
        self._frame.setStretch(1, 1)
        self._prompt.field.setFocus()

    def restyle(self) -> None:
        """Rebuilds all widgets after a change of style, because text is measured when its widget is created."""
        was_on_settings, focused = isinstance(self._page, SettingsPage), self.focusWidget()
        name, self._page = focused.accessibleName() if focused else "", None
        self._build()
        if was_on_settings:
            self._toggle(SettingsPage)
            for widget in (w for w in self.host.findChildren(QWidget) if w.accessibleName() == name):
                widget.setFocus()
        self._workspace.stirred.emit()
        self.update()

    def go(self, page: Page | None) -> None:
        for dialog in self.host.findChildren(Dialog):
            dialog.close()
        if self._page:
            self._page.deleteLater()
        self._page = page
        if page:
            self._stack.addWidget(page)
        self._stack.setCurrentWidget(page or self._home)
        (page or self._prompt.field).setFocus()
        self._follow()

    def _toggle(self, kind: Callable[..., Page]) -> None:
        self.go(None if type(self._page) is kind else kind(self._workspace, self.host, self.go))

    def _show_task(self, name: str, review: bool = False) -> None:
        self.go(TaskPage(self._workspace, self.host, self.go, name, review))

    def _show_results(self, result: Data) -> None:
        self.go(TablePage(self._workspace, self.host, self.go, result))

    def _show_step(self, name: str, step: int) -> None:
        self.go(TaskPage(self._workspace, self.host, self.go, name, step=step))

    def show_need(self, need: Data) -> None:
        self._come_home()
        self._show_task(need["task"], review=True) if need["kind"] == "lesson" else self._workspace.open_need(need)

    def _tell_if_out_of_sight(self, message: str) -> None:
        if not (self._side.isVisible() and not self.host.findChildren(Dialog)):
            self._show_snack(message)

    def _show_sheet(self, run: SheetRun) -> None:
        if not (self._page or self.host.findChildren(Dialog)):
            SpreadsheetDialog(self.host, self._workspace, run.task, lambda: None, run.file, run)

    def _enlarge(self, view: str) -> None:
        self._view, others = "" if view == self._view else view, self.windowState() & ~Qt.WindowState.WindowFullScreen
        self.setWindowState(others | Qt.WindowState.WindowFullScreen if self._view == "full" else others)
        self._follow()

    def teach(self, sentence: str = "") -> None:
        self._come_home()
        TeachDialog(self.host, self._workspace, sentence)

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def _come_home(self) -> None:
        if self._page or self.host.findChildren(Dialog):
            self.go(None)
        self.come_forward()

    def _follow(self) -> None:
        workspace, teaching = self._workspace, bool(self._workspace.activities.lesson)
        if teaching != look.teaching:
            look.teaching = teaching
            self.follow_mode()
            self.go(None) if teaching and self._page else None
        if self._page and not workspace.link.is_up and not isinstance(self._page, SettingsPage):
            self.go(None)
        self._lesson.setVisible(teaching)
        if workspace.opened and workspace.needs_help:
            self._help.offer(workspace.opened, workspace.stuck)
        self._help.setVisible(workspace.needs_help)
        self._tasks.setVisible(not teaching and not workspace.needs_help)
        self._prompt.setVisible(not teaching)
        self._side.setVisible(not self._view or bool(workspace.activities.asking) or workspace.needs_help)
        self._assistant.give_room(bool(self._view))
        self._bar.setVisible(not self._view or bool(self._page))
        self._needed.setVisible(bool(self._page and workspace.activities.asking))
        sending = next((one.sending for one in workspace.activities.all.values() if one.sending), None)
        if sending:
            self._sending.become(words.sending(sending), "eye", "teach" if sending["leaves"] else "plain")
        self._sending.setVisible(bool(sending))
        self._stop.setVisible(
            bool(workspace.activities.all) and not teaching and bool(self._page or self.host.findChildren(Dialog))
        )
        for kind, button in self._tabs.items():
            button.marked = type(self._page) is kind
            button.update()

    def eventFilter(self, _: object, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ChildAdded, QEvent.Type.ChildRemoved):
            # An open dialog covers the pane's Stop button, so the bar must show its own.
            QTimer.singleShot(0, self, self._follow)
        return False

    def _show_snack(self, message: str) -> None:
        self._snack.setFixedWidth(look.px(520))
        self._snack_text.setFixedWidth(look.px(520) - 28)
        self._snack_text.resize(look.px(520) - 28, 0)
        self._snack_text.say(message)
        self._snack.setGeometry(
            (self.width() - self._snack.width()) // 2, 8, self._snack.width(), self._snack_text.height() + 28
        )
        self._snack.show()
        self._snack.raise_()
        self._snack_timer.start()
        if not self.isVisible():
            self._workspace.notified.emit(message)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropping.files_in(event)) and not self.host.findChildren(Dialog) and not look.teaching)

    def dropEvent(self, event: QDropEvent) -> None:
        under = self.childAt(event.position().toPoint())
        cards = [card for card in self.findChildren(TaskCard) if under and (card is under or card.isAncestorOf(under))]
        dropping.offer(self.host, self._workspace, dropping.files_in(event), cards[0].task if cards else "")

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._page:
            self.go(None)
        elif event.key() == Qt.Key.Key_Escape and self._view:
            self._enlarge(self._view)
        elif event.key() == Qt.Key.Key_F11:
            self._enlarge("full")
        elif event.key() == Qt.Key.Key_F1:
            self._toggle(HelpPage)

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()
