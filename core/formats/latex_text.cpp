#include "core/formats/latex_text.h"

#include "core/base/text.h"

#include <bit>
#include <map>
#include <set>

namespace accelscope {
namespace {

/// Each word of these lists is a letter, followed by what stands for it.
std::map<char32_t, std::string> latexCommands()
{
    constexpr std::string_view inText =
        R"(\\textbackslash{} ~\textasciitilde{} ^\textasciicircum{} <\textless{} >\textgreater{} )"
        R"(|\textbar{} `\textasciigrave{} [{[} *{*} &\& %\% $\$ #\# _\_ {\{ }\} µ\textmu{} )"
        "ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΧX";
    constexpr std::string_view inMath =
        "α\\alpha β\\beta γ\\gamma δ\\delta ε\\varepsilon ζ\\zeta η\\eta θ\\theta ι\\iota κ\\kappa "
        "λ\\lambda μ\\mu ν\\nu ξ\\xi π\\pi ρ\\rho σ\\sigma τ\\tau υ\\upsilon φ\\varphi χ\\chi ψ\\psi "
        "ω\\omega ς\\varsigma ϵ\\epsilon ϕ\\phi ϑ\\vartheta Γ\\Gamma Δ\\Delta Θ\\Theta Λ\\Lambda Ξ\\Xi "
        "Π\\Pi Σ\\Sigma Υ\\Upsilon Φ\\Phi Ψ\\Psi Ω\\Omega ×\\times ±\\pm ∓\\mp ≤\\leq ≥\\geq ≠\\neq "
        "≈\\approx ≡\\equiv ∼\\sim ∝\\propto ≪\\ll ≫\\gg ∞\\infty ∑\\sum ∏\\prod ∂\\partial ∇\\nabla "
        "∈\\in ∉\\notin ⊂\\subset ⊆\\subseteq ∩\\cap ∪\\cup ∧\\wedge ∨\\vee ⊕\\oplus ⊗\\otimes ⋅\\cdot "
        "∗\\ast ∘\\circ ⌈\\lceil ⌉\\rceil ⌊\\lfloor ⌋\\rfloor ⟨\\langle ⟩\\rangle ↔\\leftrightarrow "
        "⇒\\Rightarrow ⇐\\Leftarrow ⇔\\Leftrightarrow ∅\\emptyset ∀\\forall ∃\\exists ℓ\\ell ∆\\Delta "
        "★\\star √\\surd −- ′' ″'' οo ⁻^- ⁺^+ ⁰^0 ⁴^4 ⁵^5 ⁶^6 ⁷^7 ⁸^8 ⁹^9 ₀_0 ₁_1 ₂_2 ₃_3 ₄_4 ₅_5 ₆_6 ₇_7 "
        "₈_8 ₉_9 ";
    std::map<char32_t, std::string> commands;
    for (const auto& [list, fence] : {std::pair(inText, ""), {inMath, "$"}}) {
        for (std::string_view word : split(trimmed(list), ' ')) {
            const char32_t code = takeLetter(word).code;
            commands[code] = fence + std::string(word) + fence;
        }
    }
    return commands;
}

/// These are the letters that pdflatex has in its default font encoding.
bool isKnownToPdflatex(const Letter& letter)
{
    constexpr std::string_view lackingLatin = "«»ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų";
    constexpr std::string_view otherSigns = "‐‑‒–—―‖‘’“”†‡•…‰€™\u2126←↑→↓";
    if (letter.code >= 0xA0 && letter.code < 0x17F) {
        return lackingLatin.find(letter.bytes) == std::string_view::npos;
    }
    return letter.code < 0x7F || otherSigns.find(letter.bytes) != std::string_view::npos;
}

} // namespace

Letter takeLetter(std::string_view& text)
{
    const auto lead = static_cast<unsigned char>(text.front());
    char32_t code = lead & (0x7FU >> std::countl_one(lead));
    std::size_t length = 1;
    for (; length < text.size() && (text[length] & 0xC0) == 0x80; ++length) {
        code = code << 6 | (static_cast<unsigned char>(text[length]) & 0x3FU);
    }
    const Letter letter{code, text.substr(0, length)};
    text.remove_prefix(length);
    return letter;
}

std::string latexText(std::string_view text)
{
    static const std::map<char32_t, std::string> commands = latexCommands();
    std::string escaped;
    for (char32_t last = ' '; !text.empty();) {
        const Letter letter = takeLetter(text);
        if (const auto command = commands.find(letter.code); command != commands.end()) {
            escaped += command->second;
        } else if (letter.code == '"') {
            escaped += std::u32string_view(U" ([{=/").find(last) != std::u32string_view::npos ? "``" : "''";
        } else if (letter.code == last && (last == '-' || last == '\'')) {
            escaped += "{}" + std::string(letter.bytes); // Two would join into a dash or a quotation mark.
        } else {
            escaped += letter.code < ' ' ? " " : letter.bytes;
        }
        last = letter.code;
    }
    return escaped;
}

std::string latexWarning(std::string_view source)
{
    std::set<char32_t> seen;
    std::string letters;
    while (!source.empty()) {
        if (const Letter letter = takeLetter(source); !isKnownToPdflatex(letter) && seen.insert(letter.code).second) {
            letters += letter.bytes;
        }
    }
    return letters.empty() ? ""
                           : "pdflatex cannot set the letters " + letters +
                                 ". Use lualatex or xelatex with a font that has them, or rename them in the figure";
}

} // namespace accelscope
