#include "views/look.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QLabel>
#include <QPainter>
#include <QPixmapCache>
#include <QPointer>
#include <QStyle>
#include <QSvgRenderer>
#include <QToolButton>

#include <array>

namespace accelscope {
namespace {

bool isDark(const QPalette& palette)
{
    return palette.color(QPalette::Base).lightness() < 128;
}

/// Every colour of text has a contrast of at least 4.5 against the page and against a surface.
QColor roleColour(Role role, bool dark)
{
    static constexpr std::array<std::array<QRgb, 2>, 12> lightAndDark{{
        {0xF4F6F9, 0x14171C}, // Page
        {0xFFFFFF, 0x1E2229}, // Surface
        {0xEEF1F5, 0x292E37}, // Sunken
        {0xDEE3EA, 0x363C47}, // Line
        {0x1A2130, 0xE7EAF0}, // Ink
        {0x616B7D, 0x9CA6B6}, // Quiet
        {0x2260E6, 0x74A7FF}, // Accent
        {0xE8EFFE, 0x233450}, // AccentSoft
        {0xFFFFFF, 0x0E1626}, // OnAccent
        {0x087A5B, 0x4FD1A5}, // Good
        {0xBD3F0B, 0xFF966B}, // Bad
        {0x8F6200, 0xEBC05A}, // Warning
    }};
    return QColor::fromRgb(lightAndDark.at(static_cast<std::size_t>(role)).at(dark ? 1 : 0));
}

QPalette paletteOf(bool dark)
{
    const auto of = [dark](Role role) { return roleColour(role, dark); };
    QPalette palette(of(Role::Surface), of(Role::Page));
    palette.setColor(QPalette::Base, of(Role::Surface));
    palette.setColor(QPalette::AlternateBase, between(of(Role::Surface), of(Role::Sunken), 0.5));
    palette.setColor(QPalette::ToolTipBase, of(Role::Surface));
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, of(Role::Ink));
        palette.setColor(QPalette::Disabled, role, between(of(Role::Ink), of(Role::Surface), 0.6));
    }
    palette.setColor(QPalette::PlaceholderText, of(Role::Quiet));
    palette.setColor(QPalette::Highlight, of(Role::Accent));
    palette.setColor(QPalette::Link, of(Role::Accent));
    palette.setColor(QPalette::HighlightedText, of(Role::OnAccent));
    return palette;
}

QByteArray compiledIn(const QString& path)
{
    QFile file(":/accelscope/" + path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString themeStyleSheet()
{
    const auto mixed = [](Role a, Role b, double share) { return between(colourOf(a), colourOf(b), share); };
    QString sheet = compiledIn("look.qss");
    // A word comes before any other that it starts with.
    for (const auto& [word, colour] :
         std::initializer_list<std::pair<const char*, QColor>>{{"@page", colourOf(Role::Page)},
                                                               {"@surface", colourOf(Role::Surface)},
                                                               {"@sunken", colourOf(Role::Sunken)},
                                                               {"@line", colourOf(Role::Line)},
                                                               {"@ink", colourOf(Role::Ink)},
                                                               {"@quiet", colourOf(Role::Quiet)},
                                                               {"@faint", mixed(Role::Quiet, Role::Surface, 0.4)},
                                                               {"@handle", mixed(Role::Quiet, Role::Surface, 0.65)},
                                                               {"@accentSoft", colourOf(Role::AccentSoft)},
                                                               {"@accentStrong", mixed(Role::Accent, Role::Ink, 0.2)},
                                                               {"@accent", colourOf(Role::Accent)},
                                                               {"@onAccent", colourOf(Role::OnAccent)},
                                                               {"@good", colourOf(Role::Good)},
                                                               {"@badSoft", mixed(Role::Bad, Role::Surface, 0.92)},
                                                               {"@bad", colourOf(Role::Bad)},
                                                               {"@warning", colourOf(Role::Warning)}}) {
        sheet.replace(word, colour.name());
    }
    return sheet.replace("@fieldRadius", QString("%1px").arg(space::fieldRadius))
        .replace("@cardRadius", QString("%1px").arg(space::cardRadius));
}

/// Inter where it is installed, and else the desktop's font. Inter is large for its size, so it is set a tenth smaller.
QFont bodyFont(QFont desktop)
{
    constexpr double leastPoints = 9.75; // 13 pixels
    desktop.setFamilies({"Inter", desktop.family()});
    desktop.setPointSizeF(std::max(leastPoints, 0.9 * desktop.pointSizeF()));
    desktop.setHintingPreference(QFont::PreferVerticalHinting);
    return desktop;
}

/// Draws an icon in the colour that its role has at that moment.
class RoleIcon final : public QIconEngine {
public:
    RoleIcon(QString name, Role role) : m_name(std::move(name)), m_role(role) {}

    [[nodiscard]] QIconEngine* clone() const override { return new RoleIcon(m_name, m_role); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override
    {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatio(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        const QColor colour = mode == QIcon::Disabled ? between(colourOf(Role::Quiet), colourOf(Role::Surface), 0.55)
                                                      : colourOf(state == QIcon::On ? Role::Accent : m_role);
        const QString key = QString("%1 %2 %3x%4").arg(m_name, colour.name()).arg(size.width()).arg(size.height());
        QPixmap drawn;
        if (!size.isEmpty() && !QPixmapCache::find(key, &drawn)) {
            drawn = QPixmap(size);
            drawn.fill(Qt::transparent);
            QSvgRenderer svg(compiledIn("icons/" + m_name + ".svg").replace("currentColor", colour.name().toLatin1()));
            svg.setAspectRatioMode(Qt::KeepAspectRatio);
            QPainter painter(&drawn);
            svg.render(&painter);
            painter.end();
            QPixmapCache::insert(key, drawn);
        }
        return drawn;
    }

private:
    QString m_name;
    Role m_role;
};

void restyle(QWidget* widget)
{
    if (widget->testAttribute(Qt::WA_WState_Polished)) {
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
        widget->update();
    }
}

} // namespace

void applyAppearance(Appearance appearance)
{
    static const bool isDesktopDark = [] {
        const bool dark = isDark(QApplication::palette());
        QApplication::setStyle("Fusion");
        QApplication::setFont(bodyFont(QApplication::font()));
        return dark;
    }();
    QApplication::setPalette(
        paletteOf(appearance == Appearance::System ? isDesktopDark : appearance == Appearance::Dark));
    // A style sheet gives each widget back the font that it was first shown with.
    std::vector<std::pair<QPointer<QWidget>, QFont>> fonts;
    for (QWidget* widget : QApplication::allWidgets()) {
        if (widget->testAttribute(Qt::WA_SetFont)) {
            fonts.emplace_back(widget, widget->font());
        }
    }
    qApp->setStyleSheet(themeStyleSheet());
    for (const auto& [widget, font] : fonts) {
        if (widget && widget->font() != font) {
            widget->setFont(font);
        }
    }
}

QColor colourOf(Role role)
{
    return roleColour(role, isDark(QGuiApplication::palette()));
}

QFont fontOf(Type type)
{
    static constexpr std::array<double, 8> pixels{11, 12, 13, 13, 14, 17, 22, 24};
    QFont font = QApplication::font();
    font.setPointSizeF(font.pointSizeF() * pixels.at(static_cast<std::size_t>(type)) / 13);
    font.setWeight(type == Type::Small || type == Type::Body ? QFont::Normal : QFont::DemiBold);
    if (type == Type::Caption) {
        font.setCapitalization(QFont::AllUppercase);
        font.setLetterSpacing(QFont::PercentageSpacing, 104);
    }
    return font;
}

QIcon icon(const QString& name, Role role)
{
    if (!QFile::exists(":/accelscope/icons/" + name + ".svg")) {
        qWarning("The icon %s is not listed in views/CMakeLists.txt", qPrintable(name));
    }
    return QIcon(new RoleIcon(name, role));
}

QColor between(const QColor& a, const QColor& b, double share)
{
    const auto mix = [&](int from, int to) { return qRound(from + (to - from) * share); };
    return {mix(a.red(), b.red()), mix(a.green(), b.green()), mix(a.blue(), b.blue())};
}

QColor quietColour(const QPalette& palette)
{
    return roleColour(Role::Quiet, isDark(palette));
}

void setRole(QWidget* widget, const char* role)
{
    if (widget->property("role").toString() != role) {
        widget->setProperty("role", role);
        restyle(widget);
    }
}

void setState(QWidget* widget, const char* state, bool isOn)
{
    if (widget->property(state).toBool() != isOn) {
        widget->setProperty(state, isOn);
        restyle(widget);
    }
}

QLabel* makeLabel(const QString& text, const char* role, QWidget* parent)
{
    static const QHash<QString, Type> types{
        {"caption", Type::Caption}, {"small", Type::Small}, {"badge", Type::Small},   {"strong", Type::Strong},
        {"heading", Type::Heading}, {"title", Type::Title}, {"number", Type::Number}, {"display", Type::Display}};
    auto* label = new QLabel(parent);
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setWordWrap(qstrcmp(role, "badge") != 0);
    setRole(label, role);
    if (const auto type = types.constFind(role); type != types.constEnd()) {
        label->setFont(fontOf(*type));
    }
    return label;
}

QToolButton* makeFlatButton(const QString& text, const QString& name, const QString& tip)
{
    auto* button = new QToolButton;
    button->setText(text);
    button->setObjectName(name);
    button->setToolTip(tip);
    button->setAutoRaise(true);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return button;
}

QToolButton* makeIconButton(const QString& iconName, const QString& name, const QString& meaning)
{
    QToolButton* button = makeFlatButton({}, name, meaning);
    button->setIcon(icon(iconName));
    button->setToolButtonStyle(Qt::ToolButtonIconOnly);
    button->setAccessibleName(meaning);
    return button;
}

QToolButton* makeChip(const QString& text)
{
    QToolButton* chip = makeFlatButton(QString(text).replace('&', "&&"), {});
    chip->setCheckable(true);
    setRole(chip, "chip");
    return chip;
}

QFrame* makeCard(QWidget* parent)
{
    auto* card = new QFrame(parent);
    setRole(card, "card");
    return card;
}

} // namespace accelscope
