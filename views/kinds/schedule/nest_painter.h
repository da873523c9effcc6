#pragma once

#include "views/kinds/machine/lettering.h"
#include "views/kinds/schedule/nest_sheet.h"

namespace accelscope::schedule {

class NestPainter {
public:
    NestPainter(QPainter& painter, const SchedulePanel& panel, const NestSheet& sheet, const Theme& theme);

    /// Paints what is the same at every moment.
    void paintStructure() const;
    /// Paints the caption and the tiles, and at a moment how far each loop is.
    void paintState(std::optional<double> ns) const;
    /// Outlines in each tensor the tile of one instance of a level.
    void outlineTiles(const NestWalk::Indices& indices, std::size_t level, const QColor& colour) const;
    void paintChip(const Chip& chip, const QColor& fill, const QColor& edge) const;

private:
    [[nodiscard]] QColor grey(double share) const { return m_theme.faded(m_theme.ink, 1 - share); }
    [[nodiscard]] QColor differenceEdge() const;
    [[nodiscard]] QColor differenceFill() const { return m_theme.faded(differenceEdge(), 0.8); }
    /// Of the levels that keep a tensor, the inner ones stand out more.
    [[nodiscard]] QColor tileColour(std::size_t tensor, std::size_t level) const;
    /// Lists the levels that keep a tensor, but for the outermost, which holds all of it.
    [[nodiscard]] std::vector<std::size_t> keepersOf(std::size_t tensor) const;

    void write(const QRectF& rect, const std::string& text, const QColor& colour,
               Qt::Alignment alignment = Qt::AlignLeft, bool isBold = false) const;
    void paintPlate(const QRectF& rect, double radius, const QColor& fill, const QColor& edge, double width) const;
    void paintComparison() const;
    void paintMap(const TensorMap& map) const;
    void paintGrid(const TensorMap& map, const TensorMap::Strip& strip, std::size_t level) const;
    void paintTiles(const TensorMap& map, const NestWalk::Indices& indices) const;
    void paintEnergy(const QRectF& rect, std::size_t index) const;
    void paintCard(const Card& card) const;
    void paintMesh(const Card& card) const;
    void paintFoot() const;

    QPainter& m_painter;
    const SchedulePanel& m_panel;
    const LoopNest& m_nest;
    const NestSheet& m_sheet;
    const Theme& m_theme;
    double m_em;
    machine::Lettering m_lettering;
};

} // namespace accelscope::schedule
