#include "../../lib/Layer/Table.h"

#include <gtest/gtest.h>

#include <vector>

namespace clfold::layer {
namespace {

using Numbers = Table<const char *, size_t>;

TEST(HandleTable, ForgetsAHandleAtItsLastRelease) {
  const char object = 0;
  Numbers table;
  EXPECT_EQ(table.peek(nullptr), nullptr);
  table.add(&object, std::make_shared<size_t>(1));
  table.retain(&object);
  EXPECT_EQ(table.release(&object), nullptr);
  EXPECT_EQ(*table.peek(&object), 1U);
  EXPECT_EQ(*table.release(&object), 1U);
  EXPECT_EQ(table.peek(&object), nullptr);
}

TEST(HandleTable, GivesTheNewStateOfAReusedHandle) {
  const char object = 0;
  Numbers table;
  table.add(&object, std::make_shared<size_t>(1));
  table.add(&object, std::make_shared<size_t>(2));
  EXPECT_EQ(*table.peek(&object), 2U);
}

TEST(HandleTable, KeepsApartHandlesThatShareASlot) {
  const std::vector<char> objects(10000);
  Numbers table;
  for (size_t at = 0; at < objects.size(); ++at)
    table.add(&objects[at], std::make_shared<size_t>(at));
  for (size_t at = 0; at < objects.size(); at += 2)
    table.release(&objects[at]);
  for (size_t at = 0; at < objects.size(); at += 2) {
    ASSERT_EQ(table.peek(&objects[at]), nullptr);
    ASSERT_EQ(*table.peek(&objects[at + 1]), at + 1);
  }
}

} // namespace
} // namespace clfold::layer
