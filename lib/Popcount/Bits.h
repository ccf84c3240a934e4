// Integer arithmetic on vectors of bits. A Bit is either Tests, which holds its value for 64
// inputs at once, or a BDD, which holds it for all inputs.
#pragma once

#include "llvm/ADT/STLExtras.h"

#include <cstdint>
#include <vector>

namespace clfold::bits {

struct Tests {
  uint64_t mask = 0;

  static Tests constant(bool value) { return {value ? ~uint64_t{0} : 0}; }
  bool isFalse() const { return mask == 0; }
  bool isTrue() const { return ~mask == 0; }
  Tests operator~() const { return {~mask}; }
  Tests operator&(Tests other) const { return {mask & other.mask}; }
  Tests operator|(Tests other) const { return {mask | other.mask}; }
  Tests operator^(Tests other) const { return {mask ^ other.mask}; }
  Tests choose(Tests yes, Tests no) const { return {(mask & yes.mask) | (~mask & no.mask)}; }
  /// Narrows this to one of the inputs for which it holds.
  Tests oneCase() const { return {mask & -mask}; }
};

/// The least significant bit comes first.
template <class Bit> using Word = std::vector<Bit>;

template <class Bit> Word<Bit> constant(uint64_t value, size_t width) {
  Word<Bit> word;
  word.reserve(width);
  for (size_t i = 0; i < width; ++i)
    word.push_back(Bit::constant(i < 64 && ((value >> i) & 1)));
  return word;
}

/// The low 64 bits of the word, in the one case where `witness` holds.
template <class Bit> uint64_t valueAt(const Word<Bit> &word, const Bit &witness) {
  uint64_t value = 0;
  for (size_t i = 0; i < std::min<size_t>(word.size(), 64); ++i)
    value |= uint64_t{!(word[i] & witness).isFalse()} << i;
  return value;
}

template <class Bit> bool isConstant(const Word<Bit> &word) {
  return llvm::all_of(word, [](const Bit &bit) { return bit.isFalse() || bit.isTrue(); });
}

template <class Bit> Word<Bit> resize(Word<Bit> word, size_t width, bool isSigned) {
  Bit fill = isSigned ? word.back() : Bit::constant(false);
  word.resize(width, fill);
  return word;
}

template <class Bit, class Operation>
Word<Bit> zip(Word<Bit> left, const Word<Bit> &right, Operation operation) {
  for (size_t i = 0; i < left.size(); ++i)
    left[i] = operation(left[i], right[i]);
  return left;
}

template <class Bit> Word<Bit> invert(Word<Bit> word) {
  for (Bit &bit : word)
    bit = ~bit;
  return word;
}

template <class Bit> Word<Bit> choose(const Bit &condition, Word<Bit> yes, const Word<Bit> &no) {
  if (condition.isTrue())
    return yes;
  return zip(std::move(yes), no,
             [&](const Bit &a, const Bit &b) { return condition.choose(a, b); });
}

template <class Bit> Bit any(const Word<Bit> &word) {
  Bit result = Bit::constant(false);
  for (const Bit &bit : word)
    result = result | bit;
  return result;
}

template <class Bit> Bit differ(const Word<Bit> &left, const Word<Bit> &right) {
  return any(zip(left, right, std::bit_xor<>()));
}

template <class Bit> Word<Bit> add(Word<Bit> left, const Word<Bit> &right, bool carryIn = false) {
  Bit carry = Bit::constant(carryIn);
  for (size_t i = 0; i < left.size(); ++i) {
    Bit odd = left[i] ^ right[i];
    Bit sum = odd ^ carry;
    if (i + 1 < left.size())
      carry = odd.choose(carry, left[i]);
    left[i] = sum;
  }
  return left;
}

template <class Bit> Word<Bit> subtract(Word<Bit> left, const Word<Bit> &right) {
  return add(std::move(left), invert(right), true);
}

template <class Bit> Word<Bit> negate(const Word<Bit> &word) {
  return subtract(constant<Bit>(0, word.size()), word);
}

template <class Bit> Bit less(const Word<Bit> &left, const Word<Bit> &right, bool isSigned) {
  Bit result = Bit::constant(false);
  for (size_t i = 0; i < left.size(); ++i)
    result =
        (left[i] ^ right[i]).choose(isSigned && i + 1 == left.size() ? left[i] : right[i], result);
  return result;
}

template <class Bit> Word<Bit> shiftLeft(Word<Bit> word, size_t by) {
  size_t width = word.size();
  word.insert(word.begin(), by, Bit::constant(false));
  word.resize(width);
  return word;
}

template <class Bit> Word<Bit> shiftRight(Word<Bit> word, size_t by, bool isSigned) {
  size_t width = word.size();
  word = resize(std::move(word), width + by, isSigned);
  word.erase(word.begin(), word.begin() + by);
  return word;
}

/// OpenCL takes the distance modulo the width.
template <class Bit>
Word<Bit> shift(Word<Bit> word, const Word<Bit> &distance, bool toLeft, bool isSigned) {
  for (size_t i = 0, by = 1; by < word.size(); ++i, by *= 2)
    if (!distance[i].isFalse())
      word =
          choose(distance[i], toLeft ? shiftLeft(word, by) : shiftRight(word, by, isSigned), word);
  return word;
}

template <class Bit> Word<Bit> rotate(Word<Bit> word, const Word<Bit> &distance) {
  for (size_t i = 0, by = 1; by < word.size(); ++i, by *= 2) {
    Word<Bit> turned = word;
    std::rotate(turned.rbegin(), turned.rbegin() + by, turned.rend());
    word = choose(distance[i], std::move(turned), word);
  }
  return word;
}

template <class Bit> Word<Bit> countZeros(Word<Bit> word, bool leading) {
  if (leading)
    std::ranges::reverse(word);
  Word<Bit> count = constant<Bit>(word.size(), word.size());
  for (size_t i = word.size(); i-- > 0;)
    count = choose(word[i], constant<Bit>(i, word.size()), count);
  return count;
}

template <class Bit> Word<Bit> multiply(Word<Bit> left, Word<Bit> right) {
  if (isConstant(left))
    std::swap(left, right);
  Word<Bit> product = constant<Bit>(0, left.size());
  for (size_t i = 0; i < right.size(); ++i)
    if (!right[i].isFalse())
      product = choose(right[i], add(product, shiftLeft(left, i)), product);
  return product;
}

/// Unsigned quotient and remainder, by a divisor from 1 to 2^62.
template <class Bit> std::pair<Word<Bit>, Word<Bit>> divide(Word<Bit> word, uint64_t divisor) {
  size_t width = word.size();
  size_t digits = llvm::bit_width(divisor);
  if (llvm::has_single_bit(divisor))
    return {shiftRight(word, digits - 1, false),
            zip(word, constant<Bit>(divisor - 1, width), std::bit_and<>())};
  Word<Bit> by = constant<Bit>(divisor, digits + 1);
  Word<Bit> rest = constant<Bit>(0, digits + 1);
  for (Bit &bit : llvm::reverse(word)) {
    rest = shiftLeft(std::move(rest), 1);
    rest[0] = bit;
    bit = ~less(rest, by, false);
    rest = choose(bit, subtract(rest, by), rest);
  }
  return {std::move(word), resize(std::move(rest), width, false)};
}

/// The entry of `table` at the low `digits` bits of `index`; zero beyond its end.
template <class Bit>
Word<Bit> lookUp(llvm::ArrayRef<uint64_t> table, const Word<Bit> &index, size_t digits,
                 size_t width) {
  if (digits == 0 || table.empty())
    return constant<Bit>(table.empty() ? 0 : table[0], width);
  size_t half = std::min(size_t{1} << (digits - 1), table.size());
  const Bit &top = index[digits - 1];
  if (top.isFalse() || top.isTrue())
    return lookUp(top.isTrue() ? table.drop_front(half) : table.take_front(half), index, digits - 1,
                  width);
  return choose(top, lookUp(table.drop_front(half), index, digits - 1, width),
                lookUp(table.take_front(half), index, digits - 1, width));
}

/// The reference that every proof compares with.
template <class Bit> Word<Bit> countOnes(const Word<Bit> &word, size_t width) {
  Word<Bit> count = constant<Bit>(0, llvm::bit_width(word.size()));
  for (Bit carry : word)
    for (Bit &digit : count) {
      Bit next = digit & carry;
      digit = digit ^ carry;
      carry = next;
    }
  return resize(std::move(count), width, false);
}

} // namespace clfold::bits
