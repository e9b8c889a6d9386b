"""Takes pictures of generated GTK windows. `make_data.py` runs it with Debian's Python, which has GTK's bindings."""

import sys
from collections.abc import Iterator
from pathlib import Path

import gi
from filler import Filler

from labels import MAYBE_TEXT, Label, missing, save_labels, seed_of, states

gi.require_versions({"Gtk": "3.0", "GdkPixbuf": "2.0"})
from gi.repository import GdkPixbuf, Gtk  # noqa: E402

SIZE = 1152, 768
THEMES = (
    *["Adwaita"] * 8,
    *("Arc", "Arc-Dark", "Breeze", "Greybird", "HighContrast", "Materia", "Menta", "Numix", "TraditionalOk", "Yaru"),
)
FONTS, POINTS = ("Sans", "Sans", "Liberation Sans"), (9, 10, 10, 11, 13, 15)
ACROSS, DOWN = Gtk.Orientation.HORIZONTAL, Gtk.Orientation.VERTICAL
_KINDS = {
    Gtk.ComboBox: "dropdown",
    Gtk.Entry: "field",
    Gtk.TextView: "field",
    Gtk.Scale: "slider",
    Gtk.Switch: "checkbox",
    Gtk.LinkButton: "link",
    Gtk.Button: "button",
    Gtk.MenuItem: "option",
}


class RandomWindow:
    def __init__(self, dice: Filler) -> None:
        self.dice = dice
        self.icon_names = sorted(Gtk.IconTheme.get_default().list_icons("Actions"))

    def window(self) -> Gtk.OffscreenWindow:
        dice, window = self.dice, Gtk.OffscreenWindow()
        bars = [dice.choice((self.menu_bar, self.tool_bar, self.header_bar))() for _ in dice.times(0, 3)]
        columns = self.box(ACROSS, [self.column() for _ in dice.times(2, 3)], True)
        window.add(self.box(DOWN, [*bars, columns]))
        window.set_size_request(*SIZE)
        return window

    def box(self, way: Gtk.Orientation, parts: list[Gtk.Widget], grows: bool = False) -> Gtk.Box:
        box = Gtk.Box(orientation=way, spacing=self.dice.randint(0, 10), margin=self.dice.randint(0, 4))
        for part in parts:
            box.pack_start(part, grows, True, 0)
        return box

    def column(self) -> Gtk.Box:
        makers = (*[self.form, self.ticks, self.buttons, self.records] * 2, self.editor, self.tool_bar, self.label)
        return self.box(DOWN, [self.framed(make()) for make in self.dice.choices(makers, k=self.dice.randint(3, 5))])

    def framed(self, inner: Gtk.Widget) -> Gtk.Widget:
        dice = self.dice
        if dice.chance(0.2):
            return Gtk.Frame(label=dice.phrase(), child=inner)
        if dice.chance(0.7):
            return inner
        tabs, count, closes = Gtk.Notebook(), dice.randint(1, 4), dice.chance(0.25)
        chosen = dice.randrange(count)
        for number in range(count):
            cross = [self.flat_button("window-close-symbolic")] if closes else []
            title = self.box(ACROSS, [Gtk.Label(label=dice.phrase(1, 2)), *cross])
            page = inner if number == chosen else Gtk.Box()
            page.show_all()
            title.show_all()
            tabs.append_page(page, title)
        tabs.set_current_page(chosen)
        return tabs

    def icon(self) -> str:
        return self.dice.choice(self.icon_names)

    def usable(self, widget: Gtk.Widget) -> Gtk.Widget:
        widget.set_sensitive(not self.dice.chance(0.18))
        if isinstance(widget, Gtk.Entry) and widget.get_sensitive() and self.dice.chance(0.2):
            widget.set_state_flags(Gtk.StateFlags.FOCUSED, False)
        return widget

    def menu_bar(self) -> Gtk.MenuBar:
        bar = Gtk.MenuBar()
        for _ in self.dice.times(3, 9):
            bar.append(Gtk.MenuItem(label=self.dice.title()))
        return bar

    def tool_bar(self) -> Gtk.Toolbar:
        bar = Gtk.Toolbar(toolbar_style=self.dice.choice((0, 0, 0, 2)), icon_size=self.dice.choice((2, 3)))
        for _ in self.dice.times(3, 14):
            bar.add(self.usable(Gtk.ToolButton(icon_name=self.icon(), label=self.dice.action())))
            if self.dice.chance(0.15):
                bar.add(Gtk.SeparatorToolItem())
        return bar

    def header_bar(self) -> Gtk.HeaderBar:
        bar = Gtk.HeaderBar(title=self.dice.phrase())
        for _ in self.dice.times(1, 5):
            self.dice.choice((bar.pack_start, bar.pack_end))(self.button())
        return bar

    def label(self) -> Gtk.Label:
        return Gtk.Label(label=self.dice.prose(), wrap=True, max_width_chars=30, xalign=0)

    def flat_button(self, icon: str) -> Gtk.Button:
        return Gtk.Button(image=Gtk.Image(icon_name=icon), relief=Gtk.ReliefStyle.NONE)

    def button(self) -> Gtk.Widget:
        dice = self.dice
        button = Gtk.Button(label=dice.action() if dice.chance(0.75) else None, always_show_image=True)
        if not button.get_label() or dice.chance(0.25):
            button.set_image(Gtk.Image(icon_name=self.icon()))
        button.get_style_context().add_class(dice.choice((*["plain"] * 8, "suggested-action", "destructive-action")))
        return self.usable(button)

    def buttons(self) -> Gtk.Box:
        box = self.box(ACROSS, [self.button() for _ in self.dice.times(1, 4)], self.dice.chance(0.4))
        box.get_style_context().add_class("plain" if box.get_spacing() else "linked")
        return box

    def ticks(self) -> Gtk.Box:
        dice = self.dice
        ticks = [Gtk.CheckButton(label=dice.phrase(1, 5), active=dice.chance(0.45)) for _ in dice.times(1, 5)]
        if dice.chance(0.3):
            ticks = [Gtk.RadioButton(label=dice.phrase()) for _ in ticks]
            for tick in ticks[1:]:
                tick.join_group(ticks[0])
        return self.box(DOWN, [self.usable(tick) for tick in ticks])

    def control(self) -> Gtk.Widget:
        dice, which = self.dice, self.dice.random()
        if which < 0.35:
            icon = self.icon() if dice.chance(0.2) else None
            return Gtk.Entry(text=dice.value() * dice.chance(0.6), primary_icon_name=icon)
        if which < 0.62:
            choices = Gtk.ComboBoxText(has_entry=dice.chance(0.2))
            choices.append_text(dice.value())
            choices.set_active(0)
            return choices
        if which < 0.75:
            return Gtk.SpinButton(adjustment=Gtk.Adjustment(upper=999, value=dice.randint(0, 99)))
        if which < 0.85:
            return Gtk.Switch(active=dice.chance(0.5), halign=Gtk.Align.START)
        if which < 0.93:
            return Gtk.Scale(adjustment=Gtk.Adjustment(upper=99, value=dice.randint(0, 99)), draw_value=False)
        return self.button()

    def form(self) -> Gtk.Grid:
        grid, colon = Gtk.Grid(row_spacing=self.dice.randint(2, 10), column_spacing=10), self.dice.choice(("", ":"))
        for row in self.dice.times(1, 4):
            grid.attach(Gtk.Label(label=self.dice.phrase() + colon, xalign=0), 0, row, 1, 1)
            grid.attach(self.usable(self.control()), 1, row, 1, 1)
        return grid

    def scrolled(self, inner: Gtk.Widget) -> Gtk.ScrolledWindow:
        return Gtk.ScrolledWindow(child=inner, shadow_type=1, height_request=self.dice.randint(90, 300))

    def editor(self) -> Gtk.Widget:
        view, make = Gtk.TextView(monospace=self.dice.chance(0.5)), self.dice.choice((self.dice.code, self.dice.prose))
        view.get_buffer().set_text("\n".join(make() for _ in self.dice.times(0, 8)))
        return self.scrolled(view)

    def records(self) -> Gtk.Widget:
        dice, kinds = self.dice, [self.dice.randrange(10) for _ in self.dice.times(1, 4)]
        store, has_icons = Gtk.ListStore(GdkPixbuf.Pixbuf, *[str] * len(kinds)), dice.chance(0.5)
        for _ in dice.times(2, 12):
            icon = GdkPixbuf.Pixbuf.new_from_file(dice.icon_file()) if has_icons else None
            store.append([icon, *map(dice.value, kinds)])
        view = Gtk.TreeView(model=store, headers_visible=len(kinds) > 1, enable_grid_lines=dice.choice((0, 0, 0, 1, 3)))
        for number in range(len(kinds)):
            column, picture, text = (
                Gtk.TreeViewColumn(dice.phrase(1, 1)),
                Gtk.CellRendererPixbuf(),
                Gtk.CellRendererText(),
            )
            if not number:
                column.pack_start(picture, False)
                column.add_attribute(picture, "pixbuf", 0)
            column.pack_start(text, True)
            column.add_attribute(text, "text", number + 1)
            view.append_column(column)
        view.get_selection().select_path(dice.randrange(2 * len(store)))
        return self.scrolled(view)


def labels_of(widget: Gtk.Widget, window: Gtk.Window, is_in_a_control: bool = False) -> Iterator[Label]:
    if not widget.get_mapped():
        return
    x, y = widget.translate_coordinates(window, 0, 0)
    w, h = widget.get_allocated_width(), widget.get_allocated_height()
    usual = {"disabled": not widget.is_sensitive(), "focused": widget.get_state_flags() & Gtk.StateFlags.FOCUSED}
    kind = next((kind for shape, kind in _KINDS.items() if isinstance(widget, shape)), None)
    if isinstance(widget, Gtk.CheckButton):
        side = min(widget.get_child().translate_coordinates(widget, 0, 0)[0] - 4, h)
        yield Label("checkbox", x + 2, y + (h - side) / 2, side, side, states(checked=widget.get_active(), **usual))
        yield Label("icon", x + 2, y + (h - side) / 2, side, side)
    elif kind and not is_in_a_control:
        is_on = isinstance(widget, Gtk.Switch) and widget.get_active()
        kind = "header" if isinstance(widget.get_parent(), Gtk.TreeView) else kind
        yield Label(kind, x, y, w, h, states(checked=is_on, **usual))
    elif isinstance(widget, Gtk.Image):
        yield Label("icon", x, y, w, h)
    elif isinstance(widget, Gtk.Label):
        own, (left, top) = widget.get_allocation(), widget.get_layout_offsets()
        if widget.get_layout().get_line_count() == 1:
            yield Label("text", x + left - own.x, y + top - own.y, *widget.get_layout().get_pixel_size())
    elif isinstance(widget, Gtk.Notebook):
        for number, page in enumerate(widget.get_children()):
            title = widget.get_tab_label(page)
            own, (left, top) = title.get_allocation(), title.translate_coordinates(window, 0, 0)
            chosen = states(selected=number == widget.get_current_page())
            yield Label("tab", left - 6, top - 3, own.width + 12, own.height + 6, chosen)
    elif isinstance(widget, Gtk.TreeView):
        for row in widget.get_model():
            area = widget.get_background_area(row.path, None)
            top = widget.convert_bin_window_to_widget_coords(0, area.y)[1]
            chosen = states(selected=widget.get_selection().path_is_selected(row.path))
            yield Label("row", x, y + top, w, min(area.height, h - top), chosen)
    children: list[Gtk.Widget] = []
    if isinstance(widget, Gtk.Container):
        widget.forall(children.append)
    for child in children:
        yield from labels_of(child, window, is_in_a_control or bool(kind))


def main(folder: str, count: str) -> None:
    settings = Gtk.Settings.get_default()
    settings.props.gtk_enable_animations = False
    for picture in missing(Path(folder), int(count)):
        dice, batch = Filler(seed_of(picture)), Filler(int(picture.stem) // 10)  # a theme takes long to load
        look = {
            "gtk-theme-name": batch.choice(THEMES),
            "gtk-application-prefer-dark-theme": batch.chance(0.3),
            "gtk-icon-theme-name": batch.choice(("Adwaita", "Adwaita", "gnome", "Tango", "breeze")),
            "gtk-font-name": f"{dice.choice(FONTS)} {dice.choice(POINTS)}",
        }
        for name, value in look.items():
            if settings.get_property(name) != value:
                settings.set_property(name, value)
        window = RandomWindow(dice).window()
        window.show_all()
        while Gtk.events_pending():
            Gtk.main_iteration()
        shot = window.get_pixbuf()
        shot.savev(str(picture), "png", ["compression"], ["1"])
        save_labels(picture, [Label(MAYBE_TEXT, 0, 0, shot.get_width(), shot.get_height()), *labels_of(window, window)])
        window.destroy()


if __name__ == "__main__":
    main(*sys.argv[1:])
