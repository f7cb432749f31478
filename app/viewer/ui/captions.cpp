#include "ui/captions.hpp"

#include <backends/imgui_impl_opengl3.h>
#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

namespace talus::viewer {
namespace {

constexpr float font_size = 15;

/// Where the common systems keep it. Without it, ImGui's own small font serves.
constexpr std::array font_files = {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                                   "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
                                   "/usr/share/fonts/TTF/DejaVuSans.ttf"};

ImU32 colour_of(const Tint& tint) {
  return IM_COL32(tint[0], tint[1], tint[2], 255);
}

/// A dark card with light text. It needs no frame to find its size, as a window does.
class Card {
 public:
  explicit Card(const ImVec2& corner, const ImVec2& size)
      : list_(*ImGui::GetBackgroundDrawList()), corner_(corner) {
    list_.AddRectFilled({corner.x - padding(), corner.y - padding()},
                        {corner.x + size.x + padding(), corner.y + size.y + padding()},
                        IM_COL32(18, 22, 30, 200), padding());
  }

  static float line() { return std::round(1.3F * ImGui::GetFontSize()); }
  static float padding() { return std::round(0.6F * ImGui::GetFontSize()); }
  static float width_of(const std::string& text) { return ImGui::CalcTextSize(text.c_str()).x; }

  void write(float x, float y, const std::string& text, int brightness = 240) const {
    list_.AddText({std::round(corner_.x + x), std::round(corner_.y + y)},
                  IM_COL32(brightness, brightness, brightness, 255), text.c_str());
  }
  void fill(float x, float y, float width, const Tint& left, const Tint& right) const {
    list_.AddRectFilledMultiColor({corner_.x + x, corner_.y + y},
                                  {corner_.x + x + width, corner_.y + y + ImGui::GetFontSize()},
                                  colour_of(left), colour_of(right), colour_of(right), colour_of(left));
  }

 private:
  ImDrawList& list_;
  ImVec2 corner_;
};

/// It ends at `corner`. Returns the height that it takes.
float draw_path_legend(const Showing& showing, PathColour colour, const ImVec2& corner) {
  const ImVec2 size(14 * ImGui::GetFontSize(), 2 * Card::line() + ImGui::GetFontSize());
  const Card legend({corner.x - size.x, corner.y - size.y}, size);
  const bool is_energy = colour == PathColour::energy;
  legend.write(0, 0, is_energy ? "Kinetic energy on the path" : "Speed on the path");
  const float step = size.x / (path_ramp.size() - 1);
  for (std::size_t i = 1; i < path_ramp.size(); ++i) {
    legend.fill(static_cast<float>(i - 1) * step, Card::line(), step, path_ramp[i - 1], path_ramp[i]);
  }
  const double top = showing.top_of(colour);
  const int steps = is_energy ? 3 : 2;
  for (int i = 0; i <= steps; ++i) {
    const float share = static_cast<float>(i) / static_cast<float>(steps);
    const std::string label =
        is_energy ? with_prefix(top * std::pow(10, i - steps), "J") : fmt::format("{:.3g} m/s", top * share);
    legend.write(share * (size.x - Card::width_of(label)), 2 * Card::line(), label, 205);
  }
  return size.y + 3 * Card::padding();
}

void draw_drape_legend(const Drape& drape, const ImVec2& corner) {
  const float indent = 2 * ImGui::GetFontSize();
  const auto rows =
      std::min(drape.classes.size(), static_cast<std::size_t>(std::max(0.0F, corner.y / Card::line() - 2)));
  ImVec2 size(Card::width_of(drape.title), static_cast<float>(rows) * Card::line() + ImGui::GetFontSize());
  for (const Drape::Class& entry : drape.classes)
    size.x = std::max(size.x, indent + Card::width_of(entry.label));
  const Card legend({corner.x - size.x, corner.y - size.y}, size);
  legend.write(0, 0, drape.title);
  for (std::size_t i = 0; i < rows; ++i) {
    const float y = static_cast<float>(rows - i) * Card::line();
    legend.fill(0, y, 0.75F * indent, drape.classes[i].tint, drape.classes[i].tint);
    legend.write(indent, y, drape.classes[i].label, 205);
  }
}

void choose_style(float scale) {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowRounding = 8;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
  style.WindowBorderSize = 0;
  style.WindowPadding = {10, 10};
  style.ItemSpacing = {6, 5};
  style.Colors[ImGuiCol_WindowBg] = {0.07F, 0.09F, 0.12F, 0.9F};
  style.Colors[ImGuiCol_FrameBg] = {0.20F, 0.24F, 0.30F, 1};
  style.Colors[ImGuiCol_Button] = {0.22F, 0.30F, 0.41F, 1};
  style.Colors[ImGuiCol_Header] = {0.16F, 0.21F, 0.29F, 1};
  style.Colors[ImGuiCol_TextDisabled] = {0.66F, 0.69F, 0.74F, 1};
  style.ScaleAllSizes(scale);
}

}  // namespace

Lettering::Lettering(double scale) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  const auto* const font =
      std::ranges::find_if(font_files, [](const char* path) { return std::filesystem::exists(path); });
  // Latin, Greek, Cyrillic, thin spaces and dashes.
  static constexpr std::array<ImWchar, 7> letters = {0x20, 0x17F, 0x370, 0x45F, 0x2000, 0x202F, 0};
  if (font != font_files.end()) {
    io.Fonts->AddFontFromFileTTF(*font, std::round(font_size * static_cast<float>(scale)), nullptr,
                                 letters.data());
  }
  choose_style(static_cast<float>(scale));
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Lettering::~Lettering() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
}

void Lettering::begin(const Vec2& size) {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::GetIO().DisplaySize = {static_cast<float>(size.x()), static_cast<float>(size.y())};
  ImGui::NewFrame();
}

void Lettering::end() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

std::string with_prefix(double value, const char* unit) {
  constexpr std::array prefixes = {"m", "", "k", "M", "G", "T"};
  const double thousands = value == 0 ? 0 : std::floor(std::log10(std::abs(value) / 0.9995) / 3);
  if (std::isnan(thousands) || thousands < -1 || thousands > 4) return fmt::format("{:.3g} {}", value, unit);
  return fmt::format("{:.3g} {}{}", value / std::pow(1000, thousands),
                     prefixes[static_cast<std::size_t>(thousands + 1)], unit);
}

void draw_captions(const Showing& showing, const Look& look, const std::string& status, const Vec2& from,
                   const Vec2& to) {
  const float margin = 2.2F * Card::padding();
  const Frame& frame = showing.frame();
  const Scenery& scenery = showing.scenery();
  const std::string time =
      scenery.pace < 1 ? fmt::format("{:.3e}", frame.time) : fmt::format("{:.2f}", frame.time);
  const std::string facts =
      fmt::format("{} s  ·  {} {}{}{}{}", time, frame.poses.size(), scenery.box ? "ball" : "rock",
                  frame.poses.size() == 1 ? "" : "s", status.empty() ? "" : "  ·  ", status);
  const Card heading(
      {static_cast<float>(from.x()) + margin, static_cast<float>(from.y()) + margin},
      {std::max(Card::width_of(scenery.title), Card::width_of(facts)), Card::line() + ImGui::GetFontSize()});
  heading.write(0, 0, scenery.title, 255);
  heading.write(0, Card::line(), facts, 195);

  ImVec2 corner(static_cast<float>(to.x()) - margin, static_cast<float>(to.y()) - margin);
  if (look.paths != PathColour::none && !showing.paths().empty())
    corner.y -= draw_path_legend(showing, look.paths, corner);
  if (look.drape && !look.drape->classes.empty()) draw_drape_legend(*look.drape, corner);
}

}  // namespace talus::viewer
